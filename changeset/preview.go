package changeset

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/field"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/preview"
	"github.com/r53plan/r53plan/normalize"
)

// This file is for Terraform providers, which must plan before all values are known.

// A Draft is a desired record set of which some fields are not known yet. Only a Terraform
// provider needs it; see [NewPreview].
type Draft struct {
	Set types.ResourceRecordSet
	// Unknown has the fields of Set that are not known. Their values are disregarded.
	Unknown Field
	// UnknownValues counts the values that the record set will have beside those in Set.
	UnknownValues int
}

// A DraftZone is a zone that may not exist yet. Only a Terraform provider needs it.
type DraftZone struct {
	Zone
	UnknownName, UnknownID bool
}

// A Field is a part of a record set, for a [Draft]. Fields combine with |. Only a Terraform
// provider needs them.
type Field uint16

// The fields.
const (
	FieldName        Field = Field(field.Name)
	FieldType        Field = Field(field.Type)
	FieldSetID       Field = Field(field.SetID)
	FieldRouting     Field = Field(field.Routing) // the policy and its weight, region, role or location
	FieldTTL         Field = Field(field.TTL)
	FieldValues      Field = Field(field.Values) // the whole list, including its length
	FieldAliasName   Field = Field(field.AliasName)
	FieldAliasZone   Field = Field(field.AliasZone)
	FieldAliasHealth Field = Field(field.AliasHealth)
	FieldHealthCheck Field = Field(field.HealthCheck)

	// FieldAlias is the whole alias target, including whether there is one.
	FieldAlias Field = FieldAliasName | FieldAliasZone | FieldAliasHealth
)

// String names the fields, as in "TTL, values".
func (f Field) String() string { return field.Mask(f).String() }

// An Effect is the set of things that a [Preview] says may happen to a record set. Only a
// Terraform provider needs it.
type Effect uint8

// The effects. An Effect that has only one of them is certain.
const (
	Keep   Effect = Effect(preview.Keep)
	Create Effect = Effect(preview.Create)
	Update Effect = Effect(preview.Update)
	Delete Effect = Effect(preview.Delete)
)

// String returns "keep", "create", "update" or "delete" for a certain effect,
// "may change" for Keep|Update, and otherwise a list: "keep or update or delete".
func (e Effect) String() string { return preview.Effect(e).String() }

// An Outcome is what a [Preview] expects for one record set. Only a Terraform provider needs it.
type Outcome struct {
	Key     normalize.Key // with its unknown parts empty
	Index   int           // in the drafts, or -1 for a record set that none of them names
	Effect  Effect
	Unknown Field
}

// A Drift is a value that was known in a [Preview] and is different now. Only a Terraform
// provider needs it.
type Drift struct {
	Field    Field
	Was, Now string
}

// A Preview says what a plan will or may do once all values are known. It cannot be
// applied: [Preview.Resolve] makes the plan. Only a Terraform provider needs it.
type Preview preview.Preview

func (p *Preview) inner() *preview.Preview { return (*preview.Preview)(p) }

// NewPreview is [Diff] for record sets of which some fields are not known yet. Use this when
// you write a Terraform provider, whose plan comes before those values exist. For a zone
// that does not exist yet, current is empty.
//
// The error is [Problems]. It holds only those that no values of the unknowns could fix, and
// others may appear when the preview is resolved. [SkipInvalid] takes effect then.
func NewPreview(of DraftZone, current []types.ResourceRecordSet, drafts []Draft, opts ...Option) (*Preview, error) {
	if of.UnknownName {
		of.Name = ""
	}
	if of.UnknownID {
		of.ID = ""
	}
	listing, badName := of.list(current)
	if len(badName) > 0 && !of.UnknownName {
		return nil, publish(badName)
	}
	unknown := preview.ZoneUnknowns{Name: of.UnknownName, ID: of.UnknownID}
	made, problems := preview.New(listing, unknown, preview.CopyDrafts(drafts), option.Collect(opts))
	if made == nil {
		return nil, publish(problems)
	}
	return (*Preview)(made), nil
}

// ExpectOthers is for the preview of one Terraform resource among several that change the
// zone together, through a coordinator. A problem that is [Problem.Blocked] becomes a warning,
// since another resource's change may remove it. Only a Terraform provider needs it.
func ExpectOthers() Option { return newOption(func(c *option.Config) { c.ExpectOthers = true }) }

// Resolve is [Diff] once the values are known: desired[i] is what drafts[i] has become, and
// current is the zone's record sets, read again. It plans with the preview's options and
// scope, and then with opts.
//
// Beside the problems of Diff, it reports each field that was known and now has another
// meaning, with a [Drift]. It also reports each step that the preview did not predict, as
// when the zone has been edited since. With [ChangedValues], a drift is only a warning,
// provided that the new value is valid.
func (p *Preview) Resolve(zone Zone, current, desired []types.ResourceRecordSet, opts ...Option) (*Plan, error) {
	listing, badName := zone.list(current)
	if len(badName) > 0 {
		return nil, publish(badName)
	}
	cfg := p.inner().Options(desired)
	option.Apply(cfg, opts)
	return publishPlan(p.inner().Resolve(listing, desired, cfg))
}

// Outcomes returns what will or may change, sorted by key. It leaves out the record sets
// that are certain to be kept.
func (p *Preview) Outcomes() []Outcome {
	var outcomes []Outcome
	for _, o := range p.inner().Outcomes() {
		outcomes = append(outcomes, Outcome{Key: o.Key, Index: o.Index, Effect: Effect(o.Effect), Unknown: Field(o.Unknown)})
	}
	return outcomes
}

// Warnings returns the warnings that hold whatever the unknowns turn out to be.
func (p *Preview) Warnings() Problems { return publish(p.inner().Warnings()) }

// String returns the preview for people to read. Its wording is not stable.
func (p *Preview) String() string {
	var b strings.Builder
	outcomes := p.inner().Outcomes()
	for _, o := range outcomes {
		fmt.Fprintln(&b, o)
	}
	for _, w := range p.Warnings() {
		fmt.Fprintf(&b, "Warning: %v\n", w)
	}
	if len(outcomes) == 0 {
		b.WriteString("No changes.\n")
	}
	return b.String()
}

// MarshalJSON fails, because a preview holds options that cannot be saved. Save the drafts,
// or [Preview.Outcomes].
func (Preview) MarshalJSON() ([]byte, error) {
	return nil, errors.New("a preview cannot be saved; save its drafts or its outcomes")
}
