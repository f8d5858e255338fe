export { type __Factory__Options, __factory__ } from "./__name__.js";
