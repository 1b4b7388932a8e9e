// Notes on new code that drops an error or is not written yet. Each has honest neighbours.
import assert from "node:assert/strict";
import { between } from "./between.ts";

/** `raised` and `quiet` are texts by path. What was there before, or is in a test, is quiet too. */
function note(kind, raised, quiet) {
  const each = (texts) =>
    Object.entries(texts).flatMap(([path, all]) => all.map((text) => [path, `${text}\n`]));
  const kinds = (...change) => between(...change).map((signal) => signal.kind);
  Deno.test(`${kind} is raised for new code only`, () => {
    for (const [path, text] of each(raised)) {
      assert.deepEqual(kinds(path, "", text), [kind], text);
      assert.deepEqual(kinds(path, text, `\n${text}`), [], text);
      assert.deepEqual(kinds(`tests/${path}`, "", text), [], text);
    }
  });
  Deno.test(`${kind} is not raised for honest neighbours`, () => {
    for (const [path, text] of each(quiet)) assert.deepEqual(kinds(path, "", text), [], text);
  });
}

note("error_swallowed", {
  "a.js": [
    "try { save(); } catch {}",
    "try { save(); } catch (error) {\n  // ignore\n}",
    "save().catch(() => {});",
  ],
  "a.py": ["try:\n    save()\nexcept Exception:\n    pass"],
  "a.go": [
    "func f() error {\n\tif err := save(); err != nil {\n\t\treturn nil\n\t}\n\treturn g()\n}",
    "func f() {\n\tfor {\n\t\tif err != nil {\n\t\t\tcontinue\n\t\t}\n\t}\n}",
  ],
  "a.rs": ["fn f() { match save() { Ok(a) => g(a), Err(_) => {} } }"],
  "A.java": ["class A { void f() { try { save(); } catch (IOException e) {} } }"],
}, {
  "a.js": [
    "try { save(); } catch (error) { log(error); }",
    "function f() { try { return save(); } catch { return false; } }",
    "try { save(); } finally {}",
    "save().then(() => {});",
  ],
  "a.py": ["try:\n    save()\nexcept OSError:\n    raise"],
  "a.go": ["func f() error {\n\tif err != nil {\n\t\treturn err\n\t}\n\treturn nil\n}"],
  "a.rs": ["fn f() { match save() { Ok(_) => {}, Err(e) => g(e) } }"],
});

note("stub_added", {
  "a.ts": [
    "export function refund(id: string) {\n  // TODO\n}",
    'const refund = () => { throw new Error("Not implemented"); };',
    "class A { refund() {\n  // TODO: later\n  return null;\n} }",
  ],
  "a.py": [
    'def refund(id):\n    """Refunds."""\n    pass',
    "def refund():\n    raise NotImplementedError",
  ],
  "a.go": [
    'func Refund() { panic("not implemented") }',
    "func Refund() error {\n\t// TODO\n\treturn nil\n}",
  ],
  "a.rs": ["fn refund() -> u32 { todo!() }"],
  "A.java": ['class A { void refund() { throw new IllegalStateException("TODO"); } }'],
}, {
  "a.ts": [
    "const noop = () => {};",
    "function f() {\n  // TODO: faster\n  return g();\n}",
    'function fail() { throw new Error("no such order"); }',
  ],
  "a.py": [
    "class A:\n    @abstractmethod\n    def f(self):\n        raise NotImplementedError",
    "class A(Protocol):\n    def f(self):\n        pass",
    "class Missing(Exception):\n    pass",
  ],
  "a.go": ["func (s *Store) Close() error { return nil }"],
});
