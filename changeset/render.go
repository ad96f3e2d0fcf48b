package changeset

import (
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/internal/text"
)

// A Format is a way to write a plan for people.
type Format uint8

// The formats.
const (
	PlainText    Format = iota
	ColouredText        // for a terminal
	Markdown            // for a pull request; all of the zone's text is set as code
)

// String returns the plan as [PlainText].
func (p *Plan) String() string { return p.Render(PlainText, nil) }

// Render returns the plan for people to read. It starts with the zone. Then come what
// takes answers away, transitions, updates and additions, about a line each; then
// skipped names, warnings and a summary, which [Markdown] puts first. A record's line
// starts with "+", "-" or "~". The text is safe to print, and its wording is not stable.
//
// If describe is not nil, it words the problems in place of [Problem.Error].
func (p *Plan) Render(format Format, describe func(*Problem) string) string {
	if describe == nil {
		describe = (*Problem).Error
	}
	header := p.inner().Header()
	w := &page{format: format}
	if header.Zone.String() != "" {
		w.heading("Zone", describeZone(header))
		w.blank()
	}

	r := newReview(p.Steps(), header.Zone)
	var notices []line
	for _, problem := range p.Skipped() {
		notices = append(notices, line{sign: "Skipped:", text: text.Escape(describe(problem))})
	}
	for _, problem := range p.Warnings() {
		notices = append(notices, line{sign: "Warning:", text: text.Escape(describe(problem))})
	}
	if format == Markdown { // a page is read from its top, and a terminal from its end
		w.WriteString(r.summary(p.Len()))
		w.blank()
		w.block(notices)
		w.sections(&r, p.Len() > 1)
		return strings.TrimSuffix(w.String(), "\n")
	}
	w.sections(&r, p.Len() > 1)
	w.block(notices)
	w.WriteString(r.summary(p.Len()))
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

func (r *review) summary(batches int) string {
	if batches == 0 {
		return "No changes.\n"
	}
	s := fmt.Sprintf("%d to create, %d to update, %d to delete, in %s.\n", r.effects[Create], r.effects[Update], r.effects[Delete], counted(batches, "batch", "batches"))
	if r.valuesRemoved > 0 {
		s += counted(r.valuesRemoved, "value", "values") + " removed.\n"
	}
	return s
}

func counted(n int, one, several string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", several)
}

// A page collects text in one format.
type page struct {
	strings.Builder
	format Format
}

func (w *page) blank() { w.WriteByte('\n') }

// heading takes our own words, and then text that may be the zone's.
func (w *page) heading(ours, theirs string) {
	switch w.format {
	case Markdown:
		ticks := fence(1, theirs)
		fmt.Fprintf(w, "**%s** %s %s %s\n", ours, ticks, theirs, ticks)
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
	if w.format != Markdown {
		for _, l := range lines {
			w.line(l)
		}
		w.blank()
		return
	}
	ticks := fence(3, "")
	for _, l := range lines {
		ticks = fence(len(ticks), l.text+l.details)
	}
	w.WriteString(ticks + "diff\n")
	for _, l := range lines {
		w.line(l)
	}
	w.WriteString(ticks + "\n\n")
}

func (w *page) line(l line) {
	written := l.sign + " " + l.text
	switch {
	case l.continues && w.format == Markdown: // a diff is coloured by its first column
		written = l.sign + "     " + l.text
	case l.continues:
		written = "    " + written
	}
	if colour := colours[l.sign]; colour != "" && w.format == ColouredText {
		written = colour + written + colourOff
	}
	w.WriteString(written)
	w.WriteString(l.details)
	w.WriteByte('\n')
}

// fence returns at least some backticks, and more than any run of them in s.
func fence(least int, s string) string {
	run := 0
	for i := range len(s) {
		run++
		if s[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
