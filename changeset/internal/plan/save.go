package plan

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc64"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// newestFormat is the highest version of the saved form. Raise it, and read the old ones too,
// when a saved plan would otherwise lose or change its meaning. docs/plans.md has the fields.
const newestFormat = 3

// format returns the oldest format that holds all of the plan, so that as many releases as
// possible can read it.
func (p *Plan) format() int {
	needs3 := func(s step) bool {
		return s.method == zone.DeleteAndUpsert || s.method == zone.Upsert && !s.has(zone.Before) || s.aliasTTL != [2]int32{}
	}
	if p.header.Undoes == Unstated || slices.ContainsFunc(p.steps, needs3) {
		return 3
	}
	return 2
}

// saved is the form of the file. Its steps are written as a list, and read one at a time.
type saved[Steps any] struct {
	Format   int            `json:"format"`
	Zone     normalize.Name `json:"zone"`
	ZoneID   string         `json:"zoneId,omitempty"`
	Private  *bool          `json:"private,omitzero"`
	Undoes   string         `json:"undoes,omitempty"`
	Allowed  string         `json:"allowed,omitempty"`
	Comment  string         `json:"comment,omitempty"`
	Limits   option.Limits  `json:"limits"`
	Digest   string         `json:"digest,omitempty"`
	Steps    Steps          `json:"steps"`
	Warnings problem.List   `json:"warnings,omitempty"`
	Skipped  problem.List   `json:"skipped,omitempty"`
}

var undoesNames = [...]string{Nothing: "", SentBatches: "applied batches", WholePlan: "whole plan", Unstated: "unknown"}

type savedStep struct {
	Batch        int32       `json:"batch"`
	Reason       string      `json:"reason"`
	Before       *rrset.JSON `json:"before,omitzero"`
	After        *rrset.JSON `json:"after,omitzero"`
	Unguarded    bool        `json:"unguarded,omitzero"`
	Upsert       bool        `json:"upsert,omitzero"`
	Rank         [2]int64    `json:"rank,omitzero"`
	AliasTTL     [2]int32    `json:"aliasTtl,omitzero"`
	Unit         int32       `json:"unit,omitzero"`
	Irreversible *string     `json:"irreversible,omitzero"`
}

func (s *savedStep) method() zone.Method {
	switch {
	case s.Unguarded:
		return zone.Upsert
	case s.Upsert:
		return zone.DeleteAndUpsert
	}
	return zone.DeleteAndCreate
}

// Save returns the plan as JSON.
func (p *Plan) Save() ([]byte, error) {
	h := p.header
	out := saved[[]savedStep]{
		Format: p.format(), Zone: h.Zone, ZoneID: h.ZoneID, Undoes: undoesNames[h.Undoes], Comment: h.Comment, Limits: h.Limits,
		Steps: make([]savedStep, len(p.steps)), Warnings: p.warnings, Skipped: p.skipped,
	}
	if h.Visibility != Unrecorded {
		out.Private = new(h.Visibility == Private)
	}
	if h.Allowed != 0 {
		out.Allowed = h.Allowed.Words()
	}
	var thawer rrset.Thawer
	var sum digest
	for i := range p.steps {
		s := &p.steps[i]
		before, after := thawer.Thaw(s.sets[zone.Before]), thawer.Thaw(s.sets[zone.After])
		sum.add(s.batch, before, after)
		out.Steps[i] = savedStep{
			Batch: s.batch, Reason: ReasonNames[s.reason], Before: rrset.ToJSON(before), After: rrset.ToJSON(after),
			Unguarded: s.method == zone.Upsert, Upsert: s.method == zone.DeleteAndUpsert, Rank: s.rank,
			AliasTTL: s.aliasTTL, Unit: s.unit, Irreversible: s.irreversible,
		}
	}
	if h.Source != Edited { // Saving an edited plan again must not hide the edit.
		out.Digest = sum.String()
	}
	data, err := json.Marshal(out)
	return text.EscapeJSON(data), err
}

// A digest is a checksum of all that the order of the batches depends on. It notices an
// edit by hand, and is no defence against a forger.
type digest struct {
	sum  uint64
	room []byte
}

var digestTable = crc64.MakeTable(crc64.ECMA)

func (d *digest) add(batch int32, sets ...*zone.Set) {
	b := binary.BigEndian.AppendUint32(d.room[:0], uint32(batch))
	for _, set := range sets {
		b = append(b, 0)
		if set == nil {
			continue
		}
		b = append(b, rrset.Get(set.Name)...)
		b = append(b, set.Type...)
		b = append(b, rrset.Get(rrset.Get(set.AliasTarget).DNSName)...)
		for _, r := range set.ResourceRecords {
			b = append(append(b, rrset.Get(r.Value)...), 1)
		}
	}
	d.sum, d.room = crc64.Update(d.sum, digestTable, b), b
}

func (d *digest) String() string { return fmt.Sprintf("%016x", d.sum) }
