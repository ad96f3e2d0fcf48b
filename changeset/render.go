package changeset

import (
	"github.com/r53plan/r53plan/changeset/internal/render"
)

// A Format is a way to write a plan for people.
type Format uint8

// The formats.
const (
	PlainText    Format = Format(render.PlainText)
	ColouredText Format = Format(render.ColouredText) // for a terminal
	Markdown     Format = Format(render.Markdown)     // for a pull request; all of the zone's text is set as code
)

// String returns the plan as [PlainText].
func (p *Plan) String() string { return p.Render(PlainText, nil) }

// Render returns the plan for people to read. It starts with the zone. Then come removals,
// changes of type or routing policy, updates and additions, about a line each. It ends with
// skipped names, warnings and a summary, which [Markdown] puts first. The summary says how
// long resolvers may keep old answers. A record set's line starts with "+", "-" or "~". The
// text is safe to print, and its wording is not stable.
//
// If describe is not nil, it words the problems in place of [Problem.Error].
func (p *Plan) Render(format Format, describe func(*Problem) string) string {
	if describe == nil {
		describe = (*Problem).Error
	}
	inWords := func(problems Problems) []string {
		lines := make([]string, len(problems))
		for i, problem := range problems {
			lines[i] = describe(problem)
		}
		return lines
	}
	return render.Plan(p.inner(), render.Format(format), inWords(p.Skipped()), inWords(p.Warnings()))
}
