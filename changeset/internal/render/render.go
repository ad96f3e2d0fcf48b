// Package render writes a plan for people to read. Its text is safe to print.
package render

import (
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/internal/text"
)

// A Format is a way to write a plan for people.
type Format uint8

// The formats, which changeset.Format documents.
const (
	PlainText Format = iota
	ColouredText
	Markdown
)

// Plan returns a plan as text. Skipped and warnings are its problems, already in words.
func Plan(p *plan.Plan, format Format, skipped, warnings []string) string {
	header := p.Header()
	w := &page{format: format}
	if header.Zone.String() != "" {
		w.heading("Zone", describeZone(header))
		w.blank()
	}

	r := newReview(p)
	var notices []line
	for _, s := range skipped {
		notices = append(notices, line{sign: "Skipped:", text: text.Escape(s)})
	}
	for _, s := range warnings {
		notices = append(notices, line{sign: "Warning:", text: text.Escape(s)})
	}
	if format == Markdown { // A web page is read from its top, and a terminal from its end.
		w.summary(&r, p.Len())
		w.blank()
		w.block(notices)
		w.sections(&r, p.Len() > 1)
		return strings.TrimSuffix(w.String(), "\n")
	}
	w.sections(&r, p.Len() > 1)
	w.block(notices)
	w.summary(&r, p.Len())
	return w.String()
}

func (w *page) sections(r *review, severalBatches bool) {
	for s, entries := range r.sections {
		if len(entries) == 0 {
			continue
		}
		lines := make([]line, 0, len(entries))
		for i := range entries {
			lines = entries[i].appendLines(lines, severalBatches)
		}
		w.heading(sectionTitles[s]+":", countByType(entries))
		w.block(lines)
	}
}

func describeZone(h plan.Header) string {
	var about []string
	if h.ZoneID != "" {
		about = append(about, text.Short(h.ZoneID))
	}
	switch h.Visibility {
	case plan.Public:
		about = append(about, "public")
	case plan.Private:
		about = append(about, "private")
	}
	if len(about) == 0 {
		return h.Zone.ASCII()
	}
	return h.Zone.ASCII() + " (" + strings.Join(about, ", ") + ")"
}

func (w *page) summary(r *review, batches int) {
	if batches == 0 {
		w.WriteString("No changes.\n")
		return
	}
	fmt.Fprintf(w, "%d to create, %d to update, %d to delete, in %s.\n", r.effects[creates], r.effects[updates], r.effects[deletes], text.Count(batches, "batch", "batches"))
	if r.valuesRemoved > 0 {
		fmt.Fprintf(w, "%s removed.\n", text.Count(r.valuesRemoved, "value", "values"))
	}
	w.oldAnswers(r.oldAnswers)
}

// A page collects text in one format.
type page struct {
	strings.Builder
	format Format
}

func (w *page) blank() { w.WriteByte('\n') }

// code returns text from the zone in a form that cannot be taken for markup.
func (w *page) code(s string) string {
	if w.format == Markdown {
		return text.CodeSpan(s)
	}
	return text.Escape(s)
}

// heading takes our own words, and then text that may come from the zone.
func (w *page) heading(ours, theirs string) {
	switch w.format {
	case Markdown:
		fmt.Fprintf(w, "**%s** %s\n", ours, text.CodeSpan(theirs))
	case ColouredText:
		fmt.Fprintf(w, "%s%s %s%s\n", boldOn, ours, theirs, colourOff)
	default:
		fmt.Fprintf(w, "%s %s\n", ours, theirs)
	}
}

const boldOn, colourOff = "\x1b[1m", "\x1b[0m"

var colours = map[string]string{"+": "\x1b[32m", "-": "\x1b[31m", "~": "\x1b[33m", "Skipped:": boldOn, "Warning:": boldOn}

// block writes lines, if there are any, and a blank one after them.
func (w *page) block(lines []line) {
	if len(lines) == 0 {
		return
	}
	var body strings.Builder
	for _, l := range lines {
		body.WriteString(l.in(w.format))
	}
	if w.format == Markdown {
		w.WriteString(text.CodeBlock("diff", body.String()))
	} else {
		w.WriteString(body.String())
	}
	w.blank()
}

func (l line) in(format Format) string {
	written := l.sign + " " + l.text
	switch {
	case l.continues && format == Markdown: // A diff is coloured by its first column.
		written = l.sign + "     " + l.text
	case l.continues:
		written = "    " + written
	}
	if colour := colours[l.sign]; colour != "" && format == ColouredText {
		written = colour + written + colourOff
	}
	return written + l.details + "\n"
}
