package model

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/normalize"
)

// A KeyState is a name, type and identifier that some request touches.
type KeyState struct {
	Key              normalize.Key
	At               *NameState
	Writes, Removals []*Request
	// Keepers has the resources that hold the key and have no change.
	Keepers []*planjson.Change

	// Each of these is nil for no record set.
	Listed   *zone.Set // as the zone has it
	Expected *zone.Set // as Terraform's state has it
	Start    *zone.Set // as listed, unless the plan's changes have been sent already

	// ExpectedBy is the resource that holds Expected.
	ExpectedBy *planjson.Change
}

// End returns the record set that the configuration wants at the key, or nil.
func (k *KeyState) End() *zone.Set {
	switch {
	case len(k.Writes) > 0:
		return &k.Writes[0].Draft.Set
	case len(k.Keepers) > 0:
		return k.Expected
	}
	return nil
}

// Overwrites reports whether the key is new to the state, and written under allow_overwrite.
func (k *KeyState) Overwrites() bool { return k.Expected == nil && len(k.Creators()) == 0 }

// Creators returns the writes that fail if the record set exists.
func (k *KeyState) Creators() []*Request {
	return Filter(k.Writes, func(r *Request) bool { return r.IsCreate })
}

// isApplied reports whether the zone has at the key what the plan wants, though the
// state has something else.
func (k *KeyState) isApplied() bool {
	unknown := slices.ContainsFunc(k.Writes, func(r *Request) bool { return !r.IsKnown() })
	return !unknown && zone.SameSet(k.Listed, k.End()) && !zone.SameSet(k.Listed, k.Expected)
}

func (r *Request) isStructural() bool {
	if r.Removes != nil || r.Writes.Start == nil {
		return true
	}
	return !normalize.EqualData(structureOf(*r.Writes.Start), structureOf(r.Draft.Set))
}

// structureOf returns a record set without the parts that no other record set depends on.
func structureOf(s zone.Set) *zone.Set {
	s.HealthCheckId = nil
	if s.Type != types.RRTypeCname {
		s.ResourceRecords = nil
	}
	if s.Weight != nil {
		s.Weight = new(int64(0))
	}
	return &s
}
