export { parseXml, XmlElement } from "npm:@rgrove/parse-xml@^4.2.0";
