package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/schedule"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Load reads a saved plan. It rejects a newer format and unknown fields, since applying
// part of a plan's meaning could do harm.
func Load(data []byte) (*Plan, error) {
	var in saved[loadedSteps]
	err := strictDecoder(data).Decode(&in)
	switch {
	case in.Format > newestFormat:
		return nil, fmt.Errorf("the saved plan has format %d, and this release reads up to %d", in.Format, newestFormat)
	case in.Format < 1:
		return nil, errors.New(`this is not a saved plan: it has no "format"`)
	case err != nil:
		return nil, damaged(err)
	case in.Steps.err != nil:
		return nil, damaged(in.Steps.err)
	case in.Steps.steps == nil, len(in.Steps.steps) > 0 && !in.Limits.Valid(), slices.ContainsFunc(in.Warnings, hasNoRule), slices.ContainsFunc(in.Skipped, hasNoRule):
		return nil, damaged(errors.New("its steps, limits or problems are missing"))
	}
	p := &Plan{steps: in.Steps.steps, warnings: withSeverity(in.Warnings, problem.Warning), skipped: withSeverity(in.Skipped, problem.StopsName)}
	p.header, err = loadHeader(&in)
	if err != nil {
		return nil, damaged(err)
	}
	if in.Format == 1 {
		p.header.Source, p.header.Undoes, p.header.Allowed = Derived, Unstated, allowedInFormat1(p.warnings)
	}
	return p, nil
}

func damaged(cause error) error { return fmt.Errorf("the saved plan is damaged: %w", cause) }

func strictDecoder(data []byte) *json.Decoder {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return dec
}

func loadHeader(in *saved[loadedSteps]) (Header, error) {
	h := Header{Zone: in.Zone, ZoneID: normalize.ZoneID(in.ZoneID), Comment: in.Comment, Limits: in.Limits, Source: Derived}
	if in.Digest != in.Steps.digest.String() {
		h.Source = Edited
	}
	if in.Private != nil {
		h.Visibility = VisibilityOf(*in.Private)
	}
	undoes := slices.Index(undoesNames[:], in.Undoes)
	if undoes < 0 {
		return h, fmt.Errorf(`"undoes" has the unknown value %s`, text.Quote(in.Undoes))
	}
	h.Undoes = Undoes(undoes)
	var err error
	h.Allowed, err = problem.ParseAllowance(in.Allowed)
	return h, err
}

// VisibilityOf returns Private or Public.
func VisibilityOf(private bool) Visibility {
	if private {
		return Private
	}
	return Public
}

// allowedInFormat1 works out the allowances that format 1 did not record. Two of them left
// warnings in the plan. The others concern only the steps themselves, which the planner
// would not have made without them.
func allowedInFormat1(warnings problem.List) problem.Allowance {
	allowed := problem.MassRemoval | problem.ApexChange | problem.DualstackRemoval
	for _, w := range warnings {
		switch w.Rule {
		case rule.DanglingAlias:
			allowed |= problem.DanglingAlias
		case rule.WildcardGap:
			allowed |= problem.WildcardGap
		}
	}
	return allowed
}

func withSeverity(list problem.List, severity problem.Severity) problem.List {
	for i := range list {
		list[i].Severity = severity
	}
	return list
}

func hasNoRule(p problem.Problem) bool { return p.Rule == "" }

// loadedSteps reads steps one at a time, so that a damaged file costs no more memory
// than the part before the damage. It keeps its error, so that Load can report a newer format first.
type loadedSteps struct {
	steps  []step
	digest digest
	err    error

	freezer rrset.Freezer
	lastKey normalize.Key
	used    zone.Size // The size of the last batch so far.
}

func (l *loadedSteps) UnmarshalJSON(data []byte) error {
	dec := strictDecoder(data)
	opening, _ := dec.Token() // After an error there is no token, and so no list.
	if opening != json.Delim('[') {
		return nil
	}
	l.steps = []step{}
	for dec.More() && l.err == nil {
		var in savedStep
		err := dec.Decode(&in)
		if err == nil {
			err = l.add(&in)
		}
		if err != nil {
			l.err = fmt.Errorf("steps[%d]: %w", len(l.steps), err)
		}
	}
	return nil
}

func (l *loadedSteps) add(in *savedStep) error {
	reason := slices.Index(ReasonNames[:], in.Reason)
	if reason < 1 {
		return fmt.Errorf("unknown reason %s", text.Quote(in.Reason))
	}
	before, after := in.Before.Set(), in.After.Set()
	key, err := sharedKey(before, after)
	if err != nil {
		return err
	}
	if key == (normalize.Key{}) || in.method() != zone.DeleteAndCreate && after == nil {
		return errors.New("a record set is missing")
	}
	if min(in.Rank[zone.Before], in.Rank[zone.After]) < 0 {
		return errors.New("a rank is negative")
	}

	lastBatch := int32(-1)
	if len(l.steps) > 0 {
		lastBatch = l.steps[len(l.steps)-1].batch
	}
	switch {
	case in.Batch == lastBatch+1:
		l.used = zone.Size{}
	case in.Batch != lastBatch || in.Batch < 0 || l.lastKey.Compare(key) >= 0:
		return fmt.Errorf("%s is out of order", key)
	}
	l.used = l.used.Plus(zone.Cost(zone.SizeOf(before), zone.SizeOf(after), in.method()))
	if !schedule.Fits(l.used, option.Limits{Elements: option.MaxElements, Chars: option.MaxChars}) {
		return fmt.Errorf("%s takes its batch past Route 53's limits", key)
	}

	s := step{
		sets: [2]rrset.Frozen{l.freezer.Freeze(before), l.freezer.Freeze(after)}, rank: in.Rank, aliasTTL: in.AliasTTL,
		irreversible: in.Irreversible, batch: in.Batch, unit: in.Unit, reason: Reason(reason), method: in.method(),
	}
	l.digest.add(in.Batch, before, after)
	l.lastKey = key
	l.steps = append(l.steps, s)
	return nil
}

// sharedKey returns the key of a step's record sets, which is zero if there are none.
func sharedKey(sets ...*zone.Set) (normalize.Key, error) {
	var shared normalize.Key
	for _, set := range sets {
		if set == nil {
			continue
		}
		key, err := normalize.KeyOf(*set)
		if err != nil {
			return key, err
		}
		if shared != (normalize.Key{}) && shared != key {
			return key, fmt.Errorf("it changes %s into %s", shared, key)
		}
		shared = key
	}
	return shared, nil
}
