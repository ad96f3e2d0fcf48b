// Package preview plans before all values are known, and later holds the final plan to what
// it predicted. It plans one way of filling in the unknowns, and keeps the conclusions that
// would hold for every other way too.
//
// As in package pipeline, a listing may be partial, and its needs must then be taken.
package preview

import (
	"fmt"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
)

// An Effect is the set of things that may happen to a key.
type Effect uint8

// The effects, which changeset.Effect documents.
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

// An Outcome has the fields that changeset.Outcome documents.
type Outcome struct {
	Key     normalize.Key
	Index   int
	Effect  Effect
	Unknown field.Mask
}

// A Preview is what changeset.Preview wraps. No method changes it.
type Preview struct {
	zoneName normalize.Name // zero if it was unknown
	zoneID   string         // empty if it was unknown or not given
	drafts   []Draft
	cfg      option.Config
	outcomes []Outcome
	loose    looseKeys
	warnings problem.List
}

// New returns a preview, or the problems that no values of the unknowns could fix. It keeps
// the drafts. What is unknown of the zone must be zero in the listing.
func New(listing *zone.Listing, unknown ZoneUnknowns, drafts []Draft, given *option.Config) (*Preview, problem.List) {
	cfg := new(given.Clone())
	cfg.SkipInvalid = false

	f := fill(listing, unknown.mask(), drafts)
	wanted := match.Desired(listing, f.desired, cfg)
	view := zone.NewView(listing, wanted.Changes)
	found := pipeline.Judge(view, wanted, cfg)

	couldBe := f.candidates(listing, wanted.Claims, cfg)
	certain := append(f.certain(found, cfg), f.checkLoose(listing, couldBe, cfg)...)
	if certain.Rejects() {
		return nil, certain.Rejections().Sorted()
	}
	return &Preview{
		zoneName: listing.Apex, zoneID: listing.ID, drafts: drafts, cfg: given.Clone(),
		outcomes: f.predict(view, wanted.Claims, couldBe, cfg), loose: f.loose, warnings: certain.Sorted(),
	}, nil
}

// Outcomes returns the preview's own list, which must not be changed.
func (p *Preview) Outcomes() []Outcome { return p.outcomes }

// Warnings returns the preview's own list, which must not be changed.
func (p *Preview) Warnings() problem.List { return p.warnings }

// String returns one line for people to read.
func (o Outcome) String() string {
	label := o.Key.String()
	if o.Unknown&field.Key != 0 {
		label = strings.TrimSpace(fmt.Sprintf("desired[%d] %s", o.Index, label))
	}
	if o.Unknown == 0 {
		return fmt.Sprintf("%s: %s", label, o.Effect)
	}
	return fmt.Sprintf("%s: %s (unknown: %s)", label, o.Effect, o.Unknown)
}
