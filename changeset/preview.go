package changeset

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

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
	outcomes []Outcome
	loose    looseKeys
	warnings Problems
}

// ExpectOthers is for previews of one resource among several that change the zone
// together, through a coordinator. A [Problem.Blocked] problem becomes a warning,
// since another resource's change may lift it. [Diff] ignores this option.
func ExpectOthers() Option { return Option{func(c *config) { c.expectOthers = true }} }

// NewPreview is [Diff] for drafts. For a zone that does not exist yet, current is
// empty. The error is [Problems], and holds only those that no way of filling the
// unknowns could mend; others may appear when the preview is resolved.
// [SkipInvalid] has no effect here.
func NewPreview(zone DraftZone, current []types.ResourceRecordSet, drafts []Draft, opts ...Option) (*Preview, error) {
	v := &Preview{zone: DraftZone{Zone{Name: zone.Name, ID: zone.ID}, zone.UnknownName, zone.UnknownID}, drafts: slices.Clone(drafts)}
	var cloner rrset.Cloner
	for i := range v.drafts {
		cloner.Detach(&v.drafts[i].Set)
	}
	pv := previewer{Preview: v}
	if zone.UnknownName {
		zone.Name, pv.zoneMask = "", zoneName
	}
	if zone.UnknownID {
		zone.ID, pv.zoneMask = "", pv.zoneMask|zoneID
	}
	pv.planner = newPlanner(zone.Zone, current, nil, opts)
	if problems := pv.run(); len(problems) > 0 {
		return nil, problems.sorted()
	}
	return v, nil
}

// Outcomes returns what will or may change, by key. Sets that are certain to be
// kept are left out.
func (v *Preview) Outcomes() []Outcome { return slices.Clone(v.outcomes) }

// Warnings returns what is doubtful already.
func (v *Preview) Warnings() Problems { return v.warnings.clone() }

// String returns the preview for people to read. Its wording is not stable.
func (v *Preview) String() string {
	var b strings.Builder
	for _, o := range v.outcomes {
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
	for _, w := range v.warnings {
		fmt.Fprintf(&b, "Warning: %v\n", w)
	}
	if len(v.outcomes) == 0 {
		b.WriteString("No changes.\n")
	}
	return b.String()
}

// looseKeys holds the drafts whose keys are partly unknown, by the known parts.
type looseKeys map[looseKey][]int

type looseKey struct {
	known   normalize.Key
	unknown Field
}

func loosen(k normalize.Key, unknown Field) looseKey {
	if unknown&FieldName != 0 {
		k.Name = normalize.Name{}
	}
	if unknown&FieldType != 0 {
		k.Type = ""
	}
	if unknown&FieldSetID != 0 {
		k.SetID = ""
	}
	return looseKey{k, unknown & keyFields}
}

// matching yields the entries that k is a filling of.
func (l looseKeys) matching(k normalize.Key) iter.Seq[looseKey] {
	return func(yield func(looseKey) bool) {
		for unknown := Field(1); unknown <= keyFields && len(l) > 0; unknown++ {
			if lk := loosen(k, unknown); l[lk] != nil && !yield(lk) {
				return
			}
		}
	}
}

func (l looseKeys) match(k normalize.Key) bool {
	for range l.matching(k) {
		return true
	}
	return false
}
