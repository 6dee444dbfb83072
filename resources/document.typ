// The layout of every PDF document, and of the mathematics on slides. model/reports/writers/typst.py writes data.json.
// Only a formula's `source` is evaluated; users' text is in strings, which Typst never parses.

#let data = json("data.json")
#let muted = rgb(data.at("muted_colour", default: "#505050"))
#let ink = rgb(data.at("text_colour", default: "#000000"))

// model/io/overwrite.py recognises Quadrica's files by this keyword.
#set document(title: data.title, keywords: "Written by Quadrica")
#set text(font: ("New Computer Modern", "Libertinus Serif"), size: 10pt)
#set par(leading: 0.6em, spacing: 0.85em)
#set math.mat(delim: "[", align: right, column-gap: 0.8em, row-gap: 0.3em)
#show heading.where(level: 1): set text(size: 1.2em / 1.4)
#show heading.where(level: 1): set block(above: 1.6em, below: 0.8em)
#show heading.where(level: 2): set text(size: 1em / 1.2)
#show heading.where(level: 2): set block(above: 1.35em, below: 0.8em)

#let dfrac(numerator, denominator) = math.display(math.frac(numerator, denominator))

#let shrink-to-width(body) = layout(size => {
  set text(size: calc.clamp(size.width / calc.max(measure(body).width, 1pt) * 0.99, 0.45, 1) * 1em)
  body
})

#let set-runs(runs) = for run in runs {
  if type(run) == str { run } else {
    // By default a formula protrudes into the leading, where tall ones would touch.
    set text(top-edge: "bounds", bottom-edge: "bounds") if "frac(" in run.source or "mat(" in run.source
    let formula = eval(run.source, mode: "math", scope: (names: run.names, dfrac: dfrac))
    if run.at("is_displayed", default: false) {
      box(width: 100%, inset: (y: 0.3em), align(center, shrink-to-width(math.equation(block: true, formula.body))))
    } else { formula }
  }
}

#let set-table(node) = {
  let (header, ..rows) = node.rows
  // A column's padding is on the side opposite to its alignment, where it absorbs an underestimated width.
  let body = table(
    columns: node.column_widths.map(width => width * data.at("width_factor", default: 1) * 1em),
    stroke: none,
    inset: (x, _) => (y: 0.4em, left: if x == 0 { 0.4em } else { 0em }, right: if x == 0 { 0em } else { 0.4em }),
    align: (x, _) => horizon + if x == 0 { left } else { right },
    fill: (x, y) => if y == node.strong_row or x == node.strong_column { ink.transparentize(92%) },
    table.hline(stroke: 0.07em + ink),
    table.header(..header.map(set-runs)),
    table.hline(stroke: 0.04em + ink),
    ..rows.join(default: ()).map(set-runs),
    table.hline(stroke: 0.07em + ink),
  )
  block(width: 100%, above: 0.9em, below: 1em, breakable: node.is_tall, {
    set text(size: node.scale * 1em)
    set table.cell(breakable: false)
    align(center, body)
  })
}

#let set-picture(node) = image(node.path, width: node.width * 1pt)

#let set-nodes(nodes) = for (index, node) in nodes.enumerate() {
  let kind = node.kind
  if kind == "table" {
    set-table(node)
  } else if kind == "picture" {
    block(width: 100%, breakable: false, spacing: 1.5em, align(center, {
      set-picture(node)
      if node.caption != "" { text(size: 0.9em, node.caption) }
    }))
  } else if kind == "command" {
    block(inset: (left: 1em), text(size: 9.5pt, raw(node.text, block: true)))
  } else if kind == "verdict" {
    heading(level: 1, set-runs(node.runs))
  } else if kind == "heading" {
    heading(level: 2, set-runs(node.runs))
  } else if kind == "strong" {
    // A run of sticky blocks cannot continue on the next page.
    let is-label = nodes.at(index + 1, default: node).kind != "strong"
    block(sticky: is-label, above: 1.1em, strong(set-runs(node.runs)))
  } else if kind == "muted" {
    par(text(size: 0.92em, fill: muted, set-runs(node.runs)))
  } else if kind == "warning" {
    par(text(fill: rgb("a33a00"), set-runs(node.runs)))
  } else {
    par(set-runs(node.runs))
  }
}

#let set-title(title, aside, rule: 0.7pt) = block(width: 100%, below: 1.2em, inset: (bottom: 0.6em), stroke: (bottom: rule), grid(
  columns: (auto, 1fr),
  column-gutter: 1.5em,
  align: (bottom, bottom + right),
  text(size: 16pt, weight: "bold", title), aside,
))

// An empty grid. Each axis has a `name`, a `length` in cm, and `ticks` as (fraction, label).
// The grid shrinks to fit the rest of the page.
#let set-sketch-grid(axes) = block(height: 1fr, width: 100%, above: 2.8em, layout(size => {
  let (x, y) = axes
  let unit = calc.clamp((size.height - 2.7em.to-absolute()) / y.length / 1cm, 0.1, 1) * 1cm
  let (width, height) = (x.length * unit, y.length * unit)
  let get-stroke(label) = if label == "0" { 0.7pt } else { 0.3pt + luma(175) }
  let place-label(dx, dy, alignment, body) = place(dx: dx, dy: dy, box(width: 0pt, height: 0pt, place(
    alignment,
    box(width: 8cm, align(alignment, body)),
  )))
  block(width: 100%, inset: (bottom: 2.6em), align(center, box(
    width: width,
    height: height,
    stroke: 0.4pt,
    {
      set align(left)
      for (fraction, label) in x.ticks {
        place(dx: fraction * width, line(angle: 90deg, length: height, stroke: get-stroke(label)))
        place-label(fraction * width, height + 4pt, center + top, text(size: 8pt, label))
      }
      for (fraction, label) in y.ticks {
        place(dy: (1 - fraction) * height, line(length: width, stroke: get-stroke(label)))
        place-label(-4pt, (1 - fraction) * height, right + horizon, text(size: 8pt, label))
      }
      place(top + center, dy: height + 17pt, set-nodes(x.name))
      place(bottom + left, dy: -height - 8pt, set-nodes(y.name))
    },
  )))
}))

#let set-report() = {
  set page(paper: "a4", margin: (x: 20mm, y: 22mm), numbering: "1")
  set-title(set-runs(data.heading), none)
  set-nodes(data.nodes)
}

// The type is the largest at which two columns hold everything, less a margin for their break. Failing that, it takes more pages.
#let set-solution() = {
  set page(paper: "a4", margin: 18mm, columns: 2)
  set columns(gutter: 7mm)
  set text(size: 9pt)
  place(top, scope: "parent", float: true, clearance: 1em, set-title(set-runs(data.heading), none))
  context {
    let resize(size) = text(size: size, set-nodes(data.nodes))
    let size = (9pt, 8.5pt, 8pt, 7.5pt, 7pt).find(size => measure(resize(size), width: 83.5mm).height <= 478mm)
    resize(if size == none { 9pt } else { size })
  }
}

// The text is beside or under the figure, at the largest size that fits. It continues on the next page if none does.
#let set-handout() = {
  let (width, height, margin) = (data.width * 1pt, data.height * 1pt, data.margin * 1pt)
  set page(width: width, height: height, margin: margin)
  set text(size: data.font_size * 1pt)
  let available = data.text_height * 1pt
  for slide in data.slides {
    let title = if slide.title != none {
      block(height: data.title_height * 1pt, width: 100%, spacing: 0pt, shrink-to-width(
        align(center, text(size: 1.4em, weight: "bold", set-runs(slide.title))),
      ))
    }
    let fit-nodes(nodes, width, height) = context {
      let resize(scale) = text(size: scale * 1em, set-nodes(nodes))
      resize((1, 0.88, 0.76, 0.66).find(scale => scale == 0.66 or measure(resize(scale), width: width).height <= height))
    }
    page(title + block(spacing: 0pt, if slide.picture == none {
      pad(1em, text(size: if data.has_side_column { 1.3em } else { 1em }, set-nodes(slide.nodes)))
    } else {
      let (picture, body) = (set-picture(slide.picture), fit-nodes(slide.nodes, data.text_width * 1pt, available))
      if data.has_side_column { grid(columns: (auto, 1fr), column-gutter: margin, picture, body) } else {
        block(spacing: 0pt, picture)
        if slide.nodes != () { block(above: margin / 2, width: 100%, body) }
      }
    }))
    if slide.steps != () {
      let count = if data.has_side_column { 2 } else { 1 }
      let column-height = height - 2 * margin - data.title_height * 1pt
      page(title + columns(count, fit-nodes(slide.steps, 0.96 * (width - 2 * margin) / count, 0.85 * count * column-height)))
    }
  }
}

// The latest steps that fit on the page, or else the last in smaller type. Without a height, the page holds all.
#let set-screen() = {
  let (width, height) = (data.width * 1pt, if data.height == none { auto } else { data.height * 1pt })
  set page(width: width, height: auto, margin: (x: 0pt, y: 0.25 * data.font_size * 1pt), fill: none)
  set text(font: (data.font, "New Computer Modern"), size: data.font_size * 1pt, fill: ink)
  set text(weight: "bold") if data.is_bold
  set par(spacing: 0.75em, leading: 0.5em)
  show math.equation: set text(size: 1.16em, weight: 450)
  show heading: it => block(above: 1.1em, below: 0.7em, text(size: data.font_size * 1pt, it.body))
  let steps = data.steps.map(set-nodes)
  if height == auto { steps.join() } else { context {
    let fits(body) = measure(body, width: width).height <= height - 0.5 * data.font_size * 1pt
    let join-last(count) = steps.slice(steps.len() - count).join(v(1.3em, weak: true))
    let count = range(steps.len(), 0, step: -1).find(count => fits(join-last(count)))
    let resize(scale) = {
      show heading: it => block(above: 1.1em, below: 0.7em, text(size: scale * data.font_size * 1pt, it.body))
      text(size: scale * 1em, join-last(1))
    }
    if count != none { join-last(count) } else {
      resize((0.9, 0.8, 0.7, 0.6, 0.5, 0.4).find(scale => scale == 0.4 or fits(resize(scale))))
    }
  } }
}

#let set-sheets() = {
  set page(paper: data.paper, margin: 20mm)
  set text(size: 11pt)
  for sheet in data.exercises {
    page({
      set-title([Exercise #sheet.number], [Name: #box(width: 7cm, stroke: (bottom: 0.4pt))], rule: none)
      set-nodes(sheet.givens)
      block(above: 1.4em, if sheet.is_enumerated {
        enum(numbering: "(a)", spacing: 0.85em, ..sheet.questions.map(node => set-runs(node.runs)))
      } else { set-nodes(sheet.questions) })
      if sheet.axes != none { set-sketch-grid(sheet.axes) }
    })
  }
}

#let set-keys() = {
  set page(paper: data.paper, margin: 18mm, columns: 2)
  set columns(gutter: 7mm)
  set text(size: 9pt)
  for key in data.exercises {
    page(footer: align(center, text(size: 8pt, fill: muted)[Key to exercise #key.number]), {
      place(top, scope: "parent", float: true, clearance: 1em, set-title([Key to exercise #key.number], set-runs(key.title)))
      set-nodes(key.nodes)
    })
  }
}

#(report: set-report, solution: set-solution, handout: set-handout, screen: set-screen, sheets: set-sheets, keys: set-keys).at(data.layout)()
