package changeset

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// planFormat is the version of the saved form. Raise it, and read the old one too,
// when a saved plan would otherwise lose or change its meaning.
const planFormat = 1

type savedPlan struct {
	Format   int            `json:"format"`
	Zone     normalize.Name `json:"zone"`
	ZoneID   string         `json:"zoneId,omitempty"`
	Comment  string         `json:"comment,omitempty"`
	Limits   Limits         `json:"limits"`
	Steps    []savedStep    `json:"steps"`
	Warnings Problems       `json:"warnings,omitempty"`
	Skipped  Problems       `json:"skipped,omitempty"`
}

type savedStep struct {
	Batch        int         `json:"batch"`
	Reason       string      `json:"reason"`
	Before       *rrset.JSON `json:"before,omitzero"`
	After        *rrset.JSON `json:"after,omitzero"`
	Unguarded    bool        `json:"unguarded,omitzero"`
	Rank         [2]int64    `json:"rank,omitzero"`
	Unit         int32       `json:"unit,omitzero"`
	Irreversible string      `json:"irreversible,omitempty"`
}

// MarshalJSON saves the whole plan with a format version, so that it can be
// reviewed in one place and applied in another. docs/plans.md has the format.
func (p *Plan) MarshalJSON() ([]byte, error) {
	p = p.orEmpty()
	saved := savedPlan{planFormat, p.zone, p.zoneID, p.comment, p.limits, make([]savedStep, len(p.steps)), p.warnings, p.skipped}
	for i := range p.steps {
		s := &p.steps[i]
		saved.Steps[i] = savedStep{s.Batch, s.Reason.String(), rrset.ToJSON(s.Before), rrset.ToJSON(s.After), s.Unguarded, s.rank, s.unit, s.irreversible}
	}
	return json.Marshal(saved)
}

// UnmarshalJSON loads a saved plan. It refuses a newer format and unknown fields,
// since applying part of a plan's meaning could do harm.
func (p *Plan) UnmarshalJSON(data []byte) error {
	var saved savedPlan
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	err := dec.Decode(&saved)
	switch {
	case saved.Format > planFormat:
		return fmt.Errorf("the saved plan has format %d, and this release reads up to %d", saved.Format, planFormat)
	case saved.Format < 1:
		return errors.New(`this is not a saved plan: it has no "format"`)
	case err != nil:
		return fmt.Errorf("the saved plan is damaged: %w", err)
	case saved.Steps == nil || len(saved.Steps) > 0 && !saved.Limits.valid() || slices.Contains(saved.Warnings, nil) || slices.Contains(saved.Skipped, nil):
		return errors.New("the saved plan is damaged: its steps, limits or problems are missing")
	}
	loaded := Plan{
		zone: saved.Zone, zoneID: saved.ZoneID, comment: saved.Comment, limits: saved.Limits,
		steps: make([]step, 0, len(saved.Steps)), warnings: saved.Warnings, skipped: saved.Skipped,
	}
	for i := range saved.Steps {
		if err := loaded.load(&saved.Steps[i]); err != nil {
			return fmt.Errorf("the saved plan is damaged: steps[%d]: %w", i, err)
		}
	}
	*p = loaded
	return nil
}

func (p *Plan) load(saved *savedStep) error {
	s := step{
		Step: Step{Before: saved.Before.Set(), After: saved.After.Set(), Unguarded: saved.Unguarded, Batch: saved.Batch},
		rank: saved.Rank, unit: saved.Unit, irreversible: saved.Irreversible,
	}
	reason := slices.Index(reasonNames[:], saved.Reason)
	if reason < 1 {
		return fmt.Errorf("unknown reason %s", text.Quote(saved.Reason))
	}
	s.Reason = Reason(reason)
	for _, sd := range sides {
		if set := s.set(sd); set != nil {
			key, err := normalize.KeyOf(*set)
			if err != nil {
				return err
			}
			if s.Key != (normalize.Key{}) && s.Key != key {
				return fmt.Errorf("it changes %s into %s", s.Key, key)
			}
			s.Key = key
		}
	}
	switch n := len(p.steps); {
	case s.Key == normalize.Key{} || s.Unguarded && s.After == nil:
		return errors.New("a set is missing")
	case s.Batch != p.Len() && (n == 0 || s.Batch != p.Len()-1 || p.steps[n-1].Key.Compare(s.Key) >= 0):
		return fmt.Errorf("%s is out of order", s.Key)
	}
	p.steps = append(p.steps, s)
	return nil
}

// BatchesJSON returns [Plan.Batches] as a JSON array, each element of which is
// valid for "aws route53 change-resource-record-sets --change-batch".
func (p *Plan) BatchesJSON() ([]byte, error) {
	type change struct {
		Action            types.ChangeAction
		ResourceRecordSet *rrset.JSON
	}
	type batch struct {
		Comment *string `json:",omitzero"`
		Changes []change
	}
	out := []batch{}
	for _, b := range p.Batches() {
		changes := make([]change, len(b.Changes))
		for i, c := range b.Changes {
			changes[i] = change{c.Action, rrset.ToJSON(c.ResourceRecordSet)}
		}
		out = append(out, batch{b.Comment, changes})
	}
	return json.Marshal(out)
}
