package io.hyperslab.compare;

import java.io.Writer;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/** Draws ratios as SVG bars on a logarithmic axis: wins go right of the peer, and losses left. */
final class Chart {
  private static final int WIDTH = 960;
  private static final int ROW = 17;
  private static final int TOP = 56;
  private static final int LABEL_END = 470;
  private static final int PEER_X = 640;
  private static final int DOUBLING = 66;
  private static final int FEWEST_DOUBLINGS = -2;
  private static final int MOST_DOUBLINGS = 4;

  private final XMLStreamWriter svg;

  private Chart(XMLStreamWriter svg) {
    this.svg = svg;
  }

  static void draw(List<Outcome> outcomes, Writer out) throws XMLStreamException {
    XMLStreamWriter svg = XMLOutputFactory.newFactory().createXMLStreamWriter(out);
    new Chart(svg)
        .draw(
            outcomes.stream().filter(each -> !Double.isNaN(each.ratio() * each.target())).toList());
    svg.close();
  }

  private void draw(List<Outcome> rows) throws XMLStreamException {
    int height = TOP + ROW * rows.size() + ROW;
    svg.writeStartElement("svg");
    svg.writeDefaultNamespace("http://www.w3.org/2000/svg");
    svg.writeAttribute("viewBox", "0 0 " + WIDTH + " " + height);
    svg.writeAttribute("font-family", "sans-serif");
    svg.writeAttribute("font-size", "11");
    box(0, 0, WIDTH, height, "white");
    text(
        WIDTH / 2.0,
        20,
        "middle",
        "Speed as a multiple of the fastest peer's. Black marks are targets; orange bars miss theirs.");
    for (int doublings = FEWEST_DOUBLINGS; doublings <= MOST_DOUBLINGS; doublings++) {
      double ratio = Math.scalb(1.0, doublings);
      box(place(ratio), TOP - 6, 1, height - TOP - 6, doublings == 0 ? "#555" : "#ddd");
      text(place(ratio), TOP - 12, "middle", (doublings < 0 ? "" + ratio : "" + (int) ratio) + "x");
    }
    int y = TOP;
    for (Outcome row : rows) {
      double end = place(row.ratio());
      text(LABEL_END, y + 10, "end", row.contest().replace("`", "") + ": " + row.name());
      box(
          Math.min(PEER_X, end),
          y + 1,
          Math.abs(end - PEER_X),
          11,
          row.misses() ? "#e08214" : "#4393c3");
      box(place(row.target()) - 1, y - 1, 2, 15, "black");
      double taken = Math.max(Math.max(PEER_X, end), place(row.target()));
      text(taken + 5, y + 10, "start", Outcome.figure(row.ratio(), "x"));
      y += ROW;
    }
    svg.writeEndElement();
  }

  private static double place(double ratio) {
    double doublings = Math.log(ratio) / Math.log(2);
    return PEER_X + DOUBLING * Math.clamp(doublings, FEWEST_DOUBLINGS - 0.4, MOST_DOUBLINGS + 0.1);
  }

  private void box(double x, double y, double width, double height, String colour)
      throws XMLStreamException {
    svg.writeEmptyElement("rect");
    number("x", x);
    number("y", y);
    number("width", width);
    number("height", height);
    svg.writeAttribute("fill", colour);
    svg.writeCharacters("\n");
  }

  private void text(double x, double y, String anchor, String words) throws XMLStreamException {
    svg.writeStartElement("text");
    number("x", x);
    number("y", y);
    svg.writeAttribute("text-anchor", anchor);
    svg.writeCharacters(words);
    svg.writeEndElement();
  }

  private void number(String attribute, double value) throws XMLStreamException {
    svg.writeAttribute(attribute, String.format(Locale.ROOT, "%.1f", value));
  }
}
