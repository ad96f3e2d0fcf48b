package changeset

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// An Effect is the set of things that may happen to a key.
type Effect uint8

// The effects. One with a single bit is certain.
const (
	Keep Effect = 1 << iota
	Create
	Update
	Delete
)

// String returns "keep", "create", "update" or "delete" for a certain effect,
// "may change" for Keep|Update, and otherwise a list: "keep or update or delete".
func (e Effect) String() string {
	if e == Keep|Update {
		return "may change"
	}
	var names []string
	for i, name := range [...]string{"keep", "create", "update", "delete"} {
		if e&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}

// An Outcome is what a preview expects for one key.
type Outcome struct {
	Key     normalize.Key // with its unknown parts empty
	Index   int           // in the drafts, or -1 for a set that none of them names
	Effect  Effect
	Unknown Field
}

// A Preview says what a plan will or may do once all values are known. It cannot
// be applied: [Preview.Resolve] makes the plan.
type Preview struct {
	zone     DraftZone
	drafts   []Draft
	cfg      option.Config
	outcomes []Outcome
	loose    looseKeys
	warnings problem.List
}

// ExpectOthers is for previews of one resource among several that change the zone
// together, through a coordinator. A [Problem.Blocked] problem becomes a warning,
// since another resource's change may lift it. [Diff] ignores this option.
func ExpectOthers() Option { return newOption(func(c *option.Config) { c.ExpectOthers = true }) }

// NewPreview is [Diff] for drafts. For a zone that does not exist yet, current is
// empty. The error is [Problems], and holds only those that no way of filling the
// unknowns could mend; others may appear when the preview is resolved.
// [SkipInvalid] has no effect until then.
func NewPreview(of DraftZone, current []types.ResourceRecordSet, drafts []Draft, opts ...Option) (*Preview, error) {
	p := &Preview{zone: DraftZone{Zone{Name: of.Name, ID: of.ID}, of.UnknownName, of.UnknownID}, drafts: slices.Clone(drafts), cfg: option.Collect(opts).Clone()}
	var freezer rrset.Freezer
	var thawer rrset.Thawer
	for i := range p.drafts {
		p.drafts[i].Set = *thawer.Thaw(freezer.Freeze(&drafts[i].Set))
	}
	cfg := p.cfg.Clone()
	cfg.SkipInvalid = false

	listing, badZone := of.list(current)
	f := fill(listing, of.mask(), p.drafts)
	wanted := match.Desired(listing, f.desired, &cfg)
	wanted.Found = append(wanted.Found, badZone...)
	view := zone.NewView(listing, wanted.Changes)
	_, found := judge(view, wanted, &cfg)

	couldBe := f.candidates(listing)
	certain := append(f.certain(found, &cfg), f.checkLoose(listing, couldBe, &cfg)...)
	if certain.Refuses() {
		return nil, publish(certain.Refusals().Sorted())
	}
	p.outcomes, p.loose, p.warnings = f.foresee(view, wanted.Claims, couldBe, &cfg), f.loose, certain.Sorted()
	return p, nil
}

// Outcomes returns what will or may change, by key. Sets that are certain to be
// kept are left out.
func (p *Preview) Outcomes() []Outcome { return slices.Clone(p.outcomes) }

// Warnings returns what is doubtful already.
func (p *Preview) Warnings() Problems { return publish(p.warnings) }

// String returns the preview for people to read. Its wording is not stable.
func (p *Preview) String() string {
	var b strings.Builder
	for _, o := range p.outcomes {
		label := o.Key.String()
		if o.Unknown&keyFields != 0 {
			label = strings.TrimSpace(fmt.Sprintf("desired[%d] %s", o.Index, label))
		}
		fmt.Fprintf(&b, "%s: %s", label, o.Effect)
		if o.Unknown != 0 {
			fmt.Fprintf(&b, " (unknown: %s)", o.Unknown)
		}
		b.WriteByte('\n')
	}
	for _, w := range p.Warnings() {
		fmt.Fprintf(&b, "Warning: %v\n", w)
	}
	if len(p.outcomes) == 0 {
		b.WriteString("No changes.\n")
	}
	return b.String()
}

// MarshalJSON fails: a preview holds its options, which cannot be saved. Save the
// drafts, or [Preview.Outcomes].
func (Preview) MarshalJSON() ([]byte, error) {
	return nil, errors.New("a preview cannot be saved; save its drafts or its outcomes")
}
