// The look of a PDF sheet. pdf.py appends calls of these functions, and passes every text as a string.

// Quotation marks and dashes come from the Chinese font only in Chinese, where they are full-width.
#let latin(language) = (
  name: "New Computer Modern",
  covers: regex("[\\x00-\\u03ff\\u2070-\\u209f\\u2212" + if language == "zh" { "]" } else { "\\u2010-\\u2027]" }),
)
#let formula-font = (name: "New Computer Modern Math", covers: regex("[^①-⓿]"))
#let sans = ("Noto Sans SC", "New Computer Modern Math")

#let setup(paper, title, body) = {
  set document(title: title, date: none)
  set page(paper: paper, margin: 20mm)
  set text(font: (latin("en"), "Noto Serif SC"), size: 11pt, top-edge: 0.8em, bottom-edge: -0.2em)
  set par(leading: 0.55em, spacing: 0.7em)
  show math.equation: set text(font: (formula-font, "Noto Serif SC"), weight: 400)
  // Otherwise a tall formula runs into the line above it.
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  set grid.hline(stroke: 0.5pt)
  set grid.vline(stroke: 0.5pt)
  body
}

#let written-in(language, body) = text(lang: language, font: (latin(language), "Noto Serif SC", formula-font), body)

// Only a regular Chinese face is at hand, so bold Chinese is sans-serif, as in school books.
#let bold-text(body) = text(font: (latin("en"), ..sans), weight: "bold", body)
#let source(body) = text(font: ("DejaVu Sans Mono", ..sans), size: 0.85em, body)
#let blank = box(inset: (x: 0.15em), baseline: 0.15em, box(width: 4em, height: 0.8em, stroke: (bottom: 0.5pt)))
#let picture(file, width, height) = box(baseline: 50% - 0.3em, image(file, width: width, height: height))
#let boxed(body) = box(stroke: 0.5pt, inset: (x: 0.25em), outset: (y: 0.25em), $display(body)$)
#let atop(top, bottom) = math.vec(delim: none, top, bottom)

// Shrinks a formula that cannot be broken, if it is wider than the limit.
#let fitted(limit, body) = context {
  let ratio = limit.to-absolute() / measure(body).width
  if ratio < 1 { text(size: ratio * 0.98em, box(body)) } else { body }
}

#let cells(alignments, tight, ..children) = box(baseline: 50% - 0.25em, grid(
  columns: alignments.len(),
  align: alignments.map(side => side + horizon),
  inset: (x: if tight { 0.14em } else { 0.3em }, y: 0.25em),
  ..children,
))

#let data-table(widths, breakable, ..cells) = block(breakable: breakable, table(
  columns: widths, align: center + horizon, stroke: 0.5pt, inset: (x: 0.3em, y: 0.45em), ..cells,
))

// The label sits on the first line's baseline, however tall that line is.
#let labelled(label, indent, first, rest) = pad(left: indent, {
  par(h(-indent) + box(width: indent, label) + first)
  rest
})

#let options(columns, ..choices) = for row in choices.pos().chunks(columns) {
  let cell((letter, first, rest)) = labelled(letter, 1.7em, first, rest)
  if row.all(choice => choice.last() == []) and columns > 1 {
    // One paragraph, so that a fraction and a number beside it share their baseline.
    par(row.map(((letter, first, _)) => box(width: 99.9% / columns, box(width: 1.7em, letter) + first)).join())
  } else {
    grid(columns: (1fr,) * columns, ..row.map(cell))
  }
}

#let item(number, indent, room, breakable, first, rest) = block(
  width: 100%, breakable: breakable, below: 1em, inset: (bottom: room * 1.6em),
  labelled(number, indent, first, rest),
)

#let heading-of(title, student, fields, instructions) = block(
  width: 100%, sticky: true, breakable: false, above: 2.5em, below: 1.4em, inset: (bottom: 0.9em), stroke: (bottom: 0.7pt),
  {
    align(center, text(font: sans, size: 17pt, title))
    if fields.len() > 0 {
      v(0.9em)
      grid(
        columns: (auto, 3fr, auto, 2fr, auto, 2fr), column-gutter: (0.3em, 1.2em) * 2 + (0.3em,), align: bottom,
        inset: (bottom: 0.15em),
        ..fields.map(((label, value)) => (label, grid.cell(stroke: (bottom: 0.5pt), align: center + bottom, value))).flatten(),
      )
    } else if student != "" {
      align(center, student)
    }
    instructions
  },
)

// Pages that are handed out together. They are numbered from `first`, and each bears the student's name.
#let pages(student, first, body) = page(
  footer: context align(center, text(size: 9pt, student + h(1em) + counter(page).display())),
  { counter(page).update(first); body },
)
