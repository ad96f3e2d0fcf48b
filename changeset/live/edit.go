package live

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// ErrUnguarded is the error of an edit that needs an UPSERT, as at the apex NS or
// under a guardrail against deletes. See [AllowUnguarded].
var ErrUnguarded = errors.New("the edit needs an UPSERT, which could overwrite a concurrent edit")

// Edit changes one name. It calls edit with all the sets there, of every type, and
// makes the name hold those that edit returns.
//
// If someone else changes the same sets meanwhile, Edit reads them again and calls
// edit again. After a lost reply those may already include its own change, so edit
// should be idempotent.
func (z *Zone) Edit(ctx context.Context, name string, edit func(current []types.ResourceRecordSet) ([]types.ResourceRecordSet, error), opts ...changeset.Option) (*Result, error) {
	n, err := normalize.ParseName(name)
	if err != nil {
		return &Result{}, err
	}
	if edit == nil {
		return &Result{}, errors.New("the edit function is nil")
	}
	return z.converge(ctx, nameSet{n: true}, editAttempts, func(s *Snapshot, _ *Result) (*changeset.Plan, error) {
		if !n.In(s.apex) {
			return nil, fmt.Errorf("%s is outside the zone %s", n, s.apex)
		}
		current := s.Sets()
		own := changeset.Own(normalize.Keys(current)...)
		desired, err := edit(current)
		if err != nil {
			return nil, err
		}
		plan, err := s.strictPlan(ctx, desired, append(slices.Clip(opts), own)...)
		for _, step := range plan.Steps() {
			if step.Unguarded && !z.allowUnguarded {
				return nil, fmt.Errorf("%s: %w", step.Key, ErrUnguarded)
			}
		}
		return plan, err
	})
}

// AddValue adds a value to the simple set of a name and type, and keeps its other
// values and its TTL. A set that does not exist is created with ttl.
func (z *Zone) AddValue(ctx context.Context, name string, t types.RRType, ttl int64, value string) (*Result, error) {
	return z.Edit(ctx, name, func(sets []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
		i := simpleSet(sets, t)
		if i < 0 {
			i, sets = len(sets), append(sets, types.ResourceRecordSet{Name: &name, Type: t, TTL: &ttl})
		}
		sets[i].ResourceRecords = append(sets[i].ResourceRecords, types.ResourceRecord{Value: &value})
		return sets, nil
	})
}

// RemoveValue removes a value, in any spelling, from the simple set of a name and
// type, and removes the set with its last value. A value that is not there is no error.
func (z *Zone) RemoveValue(ctx context.Context, name string, t types.RRType, value string) (*Result, error) {
	unwanted, err := normalize.Value(t, value)
	if err != nil {
		return &Result{}, fmt.Errorf("%s %s: %w", text.Short(name), text.Short(string(t)), err)
	}
	return z.Edit(ctx, name, func(sets []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
		i := simpleSet(sets, t)
		if i < 0 || len(sets[i].ResourceRecords) == 0 {
			return sets, nil
		}
		sets[i].ResourceRecords = slices.DeleteFunc(sets[i].ResourceRecords, func(r types.ResourceRecord) bool {
			v, _ := normalize.Value(t, rrset.Get(r.Value)) // one that does not parse is another value
			return v == unwanted
		})
		if len(sets[i].ResourceRecords) == 0 {
			sets = slices.Delete(sets, i, i+1)
		}
		return sets, nil
	})
}

func simpleSet(sets []types.ResourceRecordSet, t types.RRType) int {
	return slices.IndexFunc(sets, func(s types.ResourceRecordSet) bool {
		return s.Type == normalize.Type(t) && rrset.Get(s.SetIdentifier) == ""
	})
}
