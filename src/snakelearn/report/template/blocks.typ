// The blocks of a section, as report/blocks.py defines them.
#import "style.typ": printed

#let web-or-print(web, print) = context if target() == "html" { web } else { print }

// A part that style.css and style.typ each set in their own way.
#let tagged(class, body) = web-or-print(html.div(class: class, body), printed.at(class)(body))

#let study-label(name) = label("study:" + name)
#let study-link(study) = link(study-label(study.name), strong(study.title))

#let remarks(title, notes) = if notes != () {
  heading(level: 2, outlined: false, numbering: none, title)
  list(..notes)
}

#let tabular(block) = {
  let count = block.header.len()
  let cells = table(
    columns: count,
    align: (column, row) => {
      (if column < block.text_columns { left } else { right }) + (if row == 0 { bottom } else { top })
    },
    table.hline(stroke: 0.8pt),
    table.header(..block.header.map(strong), table.hline(stroke: 0.4pt)),
    ..block.rows.flatten(),
    table.hline(stroke: 0.8pt),
  )
  let class = "table text-" + if block.text_columns >= count { "all" } else { str(block.text_columns) }
  let caption = [#block.caption#if block.csv != none [ (#link(block.csv, block.csv.split("/").last()))]]
  // A short table stays on one page.
  let characters = block.rows.flatten().map(str.len).sum(default: 0)
  show figure: set std.block(breakable: block.rows.len() > 18 or characters > 1500)
  figure(web-or-print(html.div(class: class, cells), cells), kind: table, caption: caption)
}

#let block-of(block) = {
  if block.kind == "Paragraph" {
    par(block.text)
  } else if block.kind == "Heading" {
    heading(level: 2, outlined: false, numbering: none, block.text)
  } else if block.kind == "Tabular" {
    tabular(block)
  } else if block.kind == "Picture" {
    let picture = image("Picture/" + block.file, alt: block.alt, width: 100%)
    figure(web-or-print(html.div(class: "picture", picture), picture), kind: image, caption: block.caption)
  } else {
    parbreak()
    include "Typeset/" + block.file
    parbreak()
  }
}
