// Writes small xlsx files in the layout that Excel uses.
import { strToU8, zipSync } from "npm:fflate@^0.8.3";
import { columnName } from "../../lib/base/user_files/tables/columns.ts";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function cellXml(value, address) {
  if (value === "" || value === undefined) return "";
  if (value.error) return `<c r="${address}" t="e"><f>1/0</f><v>${value.error}</v></c>`;
  if (typeof value === "number") return `<c r="${address}"><v>${value}</v></c>`;
  return `<c r="${address}" t="inlineStr"><is><t>${escaped(value)}</t></is></c>`;
}

function sheetXml({ rows, merged = [] }) {
  const body = rows.map((cells, at) => {
    const xml = cells.map((value, index) => cellXml(value, `${columnName(index)}${at + 1}`));
    return `<row r="${at + 1}">${xml.join("")}</row>`;
  });
  const merges = merged.map((range) => `<mergeCell ref="${range}"/>`).join("");
  return `<worksheet xmlns="${MAIN}"><sheetData>${body.join("")}</sheetData>` +
    `${merges && `<mergeCells>${merges}</mergeCells>`}</worksheet>`;
}

/** The bytes of a workbook. Each sheet is `{name, rows, merged?: ["A2:A3"], hidden?}`. */
export function workbook(...sheets) {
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
    ...sheets.map((sheet, at) => [`xl/worksheets/sheet${at}.xml`, sheetXml(sheet)]),
  ];
  return zipSync(Object.fromEntries(parts.map(([path, xml]) => [path, strToU8(xml)])));
}
