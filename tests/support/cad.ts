const real = (value) => value.toFixed(6);

/** Writes a STEP file. Each method adds entities, and gives the names of those that others refer to. */
export class StepBuilder {
  lines = [];

  constructor(program = "a test") {
    this.program = program;
    const millimetre = this.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))");
    const amount = this.add(`LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),${millimetre})`);
    const length = this.add("DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)");
    const inch = this.add(`(CONVERSION_BASED_UNIT('INCH',${amount})LENGTH_UNIT()NAMED_UNIT(${length}))`);
    const metre = this.add("(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT($,.METRE.))");
    const radian = this.add("(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))");
    const context = (unit) =>
      this.add(
        `(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((${unit},${radian}))REPRESENTATION_CONTEXT('',''))`,
      );
    this.contexts = { mm: context(millimetre), inch: context(inch), m: context(metre) };
  }

  add = (source) => `#${this.lines.push(`#${this.lines.length + 1}=${source};`)}`;
  point = (at) => this.add(`CARTESIAN_POINT('',(${at.map(real)}))`);

  axes(at = [0, 0, 0], z = [0, 0, 1], x = [1, 0, 0]) {
    const directions = [z, x].map((each) => this.add(`DIRECTION('',(${each.map(real)}))`));
    return this.add(`AXIS2_PLACEMENT_3D('',${this.point(at)},${directions})`);
  }

  /** A pyramid on the corner of the axes. Its first face lies where z is 0. */
  corner([x, y, z], name = "") {
    const points = [[0, 0, 0], [x, 0, 0], [0, y, 0], [0, 0, z]].map(this.point);
    const faces = [[[0, 2, 1], [0, 0, -1]], [[0, 1, 3], [0, -1, 0]], [[0, 3, 2], [-1, 0, 0]], [[1, 2, 3], [
      1 / x,
      1 / y,
      1 / z,
    ]]]
      .map(([loop, normal], i) => {
        const bound = this.add(
          `FACE_OUTER_BOUND('',${this.add(`POLY_LOOP('',(${loop.map((at) => points[at])}))`)},.T.)`,
        );
        const plane = this.add(
          `PLANE('',${this.axes(i === 3 ? [x, 0, 0] : [0, 0, 0], normal, i === 2 ? [0, 1, 0] : [1, 0, 0])})`,
        );
        return this.add(`FACE_SURFACE('',(${bound}),${plane},.T.)`);
      });
    return { faces, body: this.add(`FACETED_BREP('${name}',${this.add(`CLOSED_SHELL('',(${faces}))`)})`) };
  }

  ball(radius) {
    const pole = this.add(`VERTEX_LOOP('',${this.add(`VERTEX_POINT('',${this.point([0, 0, radius])})`)})`);
    const surface = this.add(`SPHERICAL_SURFACE('',${this.axes()},${real(radius)})`);
    const face = this.add(`ADVANCED_FACE('',(${this.add(`FACE_BOUND('',${pole},.T.)`)}),${surface},.T.)`);
    return this.add(`MANIFOLD_SOLID_BREP('',${this.add(`CLOSED_SHELL('',(${face}))`)})`);
  }

  product(name, items = [], unit = "mm") {
    const origin = this.axes();
    const shape = this.add(`SHAPE_REPRESENTATION('',(${[origin, ...items]}),${this.contexts[unit]})`);
    const version = this.add(`PRODUCT_DEFINITION_FORMATION('','',${this.add(`PRODUCT('id','${name}','',())`)})`);
    const definition = this.add(`PRODUCT_DEFINITION('','',${version},$)`);
    this.add(`SHAPE_DEFINITION_REPRESENTATION(${this.add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);
    return { definition, shape, origin };
  }

  /** Puts a product in another, and gives their relationship. */
  use(parent, child, axes, { reversed = false } = {}) {
    const usage = this.add(`NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',${parent.definition},${child.definition},$)`);
    const order = (...pair) => reversed ? pair.reverse() : pair;
    const transform = this.add(`ITEM_DEFINED_TRANSFORMATION('','',${order(child.origin, axes)})`);
    const relationship = this.add(
      `(REPRESENTATION_RELATIONSHIP('','',${order(child.shape, parent.shape)})\n` +
        `REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(${transform})SHAPE_REPRESENTATION_RELATIONSHIP())`,
    );
    this.add(
      `CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(${relationship},${this.add(`PRODUCT_DEFINITION_SHAPE('','',${usage})`)})`,
    );
    return relationship;
  }

  /** Colours an item, everywhere or in one `use`. */
  paint(item, color, { transparency, use } = {}) {
    const named = typeof color === "string"
      ? `DRAUGHTING_PRE_DEFINED_COLOUR('${color}')`
      : `COLOUR_RGB('',${color.map(real)})`;
    const chain = (first, ...rest) =>
      rest.reduce((inner, outer) => this.add(outer.replace("^", inner)), this.add(first));
    const styles = [
      chain(named, "FILL_AREA_STYLE_COLOUR('',^)", "FILL_AREA_STYLE('',(^))", "SURFACE_STYLE_FILL_AREA(^)"),
    ];
    if (transparency) {
      styles.push(
        chain(
          `SURFACE_STYLE_TRANSPARENT(${transparency})`,
          "SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,$,(^))",
        ),
      );
    }
    chain(
      `SURFACE_SIDE_STYLE('',(${styles}))`,
      "SURFACE_STYLE_USAGE(.BOTH.,^)",
      "PRESENTATION_STYLE_ASSIGNMENT((^))",
      use ? `CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM('',(^),${item},$,(${use}))` : `STYLED_ITEM('',(^),${item})`,
    );
  }

  toString() {
    return `ISO-10303-21;\nHEADER;\nFILE_NAME('','',(''),(''),'','${this.program}','');\nENDSEC;\n` +
      `DATA;\n${this.lines.join("\n")}\nENDSEC;\nEND-ISO-10303-21;\n`;
  }
}

/** An IGES file of one flat patch, `width` by `height` inches in the XY plane, with a colour in percent. */
export function iges([width, height], color, program = "test") {
  const record = (data, section, number) => `${data.padEnd(72)}${section}${String(number).padStart(7)}\n`;
  const fields = (...values) => values.map((value) => String(value).padStart(8)).join("");
  const entities = [
    [314, 0, [`314,${color};`]],
    [128, -1, [
      "128,1,1,1,1,0,0,1,0,0,0,0,1,1,0,0,1,1,1,1,1,1,",
      `0,0,0,${width},0,0,0,${height},0,${width},${height},0,0,1,0,1;`,
    ]],
  ];
  const globals = [
    `,,,,${program.length}H${program},,32,38,6,308,15,,1.,1,4HINCH,1,1.,`,
    "15H20240101.000000,0.0001,10.,,,11,0;",
  ];
  const directory = [];
  const parameters = [];
  for (const [type, colorField, lines] of entities) {
    const number = directory.length + 1;
    directory.push(fields(type, parameters.length + 1, 0, 0, 0, 0, 0, 0, "00000000"));
    directory.push(fields(type, 0, colorField, lines.length, 0, "", "", type === 128 ? "PANEL" : "", ""));
    parameters.push(...lines.map((line) => line.padEnd(64) + fields(number)));
  }
  const sections = Object.entries({ S: [""], G: globals, D: directory, P: parameters });
  const counts = sections.map(([letter, { length }]) => letter + String(length).padStart(7)).join("");
  return sections.flatMap(([letter, lines]) => lines.map((line, i) => record(line, letter, i + 1))).join("") +
    record(counts, "T", 1);
}
