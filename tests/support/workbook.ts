// Writes small xlsx files in the layout that Excel uses.
import { strToU8, zipSync } from "npm:fflate@^0.8.3";
import { columnName } from "../../lib/base/user_files/tables/columns.ts";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function cellXml(value, address, formats) {
  if (value === "" || value === undefined) return "";
  if (value.error) return `<c r="${address}" t="e"><f>1/0</f><v>${value.error}</v></c>`;
  if (value.format) {
    return `<c r="${address}" s="${formats.push(value.format)}"><v>${value.stored}</v></c>`;
  }
  if (typeof value === "number") return `<c r="${address}"><v>${value}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${escaped(value)}</t></is></c>`;
}

function sheetXml({ rows, merged = [], hiddenRows = [], hiddenColumn }, formats) {
  const body = rows.map((cells, at) => {
    const xml = cells.map((value, index) =>
      cellXml(value, `${columnName(index)}${at + 1}`, formats)
    );
    return `<row r="${at + 1}"${hiddenRows.includes(at + 1) ? ' hidden="1"' : ""}>${
      xml.join("")
    }</row>`;
  });
  const merges = merged.map((range) => `<mergeCell ref="${range}"/>`).join("");
  const columns = hiddenColumn
    ? `<cols><col min="${hiddenColumn}" max="${hiddenColumn}" hidden="1"/></cols>`
    : "";
  return `<worksheet xmlns="${MAIN}">${columns}<sheetData>${body.join("")}</sheetData>` +
    `${merges && `<mergeCells>${merges}</mergeCells>`}</worksheet>`;
}

/** Style 0 is plain. Each other has one format: a code, or the number of a built-in one. */
function stylesXml(formats) {
  const idOf = (format, at) => typeof format === "number" ? format : 200 + at;
  const codes = formats.map((format, at) =>
    typeof format === "number"
      ? ""
      : `<numFmt numFmtId="${200 + at}" formatCode="${escaped(format).replaceAll('"', "&quot;")}"/>`
  );
  const styles = formats.map((format, at) => `<xf numFmtId="${idOf(format, at)}"/>`);
  return `<styleSheet xmlns="${MAIN}"><numFmts>${codes.join("")}</numFmts>` +
    `<cellXfs><xf numFmtId="0"/>${styles.join("")}</cellXfs></styleSheet>`;
}

/**
 * The bytes of a workbook. Each sheet is `{name, rows, merged?: ["A2:A3"], hidden?, hiddenRows?,
 * hiddenColumn?}`. A cell is a text, a number, `{error}` or `{stored, format}`.
 */
export function workbook(...sheets) {
  const formats = [];
  const entries = sheets.map(({ name, hidden }, at) =>
    `<sheet name="${name}" sheetId="${at + 1}"${hidden ? ' state="hidden"' : ""} r:id="r${at}"/>`
  );
  const links = sheets.map((_, at) =>
    `<Relationship Id="r${at}" Type="${LINKS}/worksheet" Target="worksheets/sheet${at}.xml"/>`
  );
  const parts = [
    [
      "xl/workbook.xml",
      `<workbook xmlns="${MAIN}" xmlns:r="${LINKS}"><sheets>${
        entries.join("")
      }</sheets></workbook>`,
    ],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${links.join("")}</Relationships>`],
    ...sheets.map((sheet, at) => [`xl/worksheets/sheet${at}.xml`, sheetXml(sheet, formats)]),
    ["xl/styles.xml", stylesXml(formats)],
  ];
  return zipSync(Object.fromEntries(parts.map(([path, xml]) => [path, strToU8(xml)])));
}
