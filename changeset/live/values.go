package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Value is one value of the simple set of a name and type.
type Value struct {
	Name string
	Type types.RRType
	TTL  int64 // for a set that has to be created
	Data string
}

// AddValue is [Zone.AddValues] for one value.
func (z *Zone) AddValue(ctx context.Context, name string, t types.RRType, ttl int64, value string) (*Result, error) {
	return z.AddValues(ctx, Value{name, t, ttl, value})
}

// RemoveValue is [Zone.RemoveValues] for one value.
func (z *Zone) RemoveValue(ctx context.Context, name string, t types.RRType, value string) (*Result, error) {
	return z.RemoveValues(ctx, Value{Name: name, Type: t, Data: value})
}

// AddValues adds values in one atomic batch, and keeps each set's other values and its
// TTL. Concurrent callers lose none of each other's.
func (z *Zone) AddValues(ctx context.Context, values ...Value) (*Result, error) {
	return z.EditNames(ctx, valueNames(values), adding(values))
}

// RemoveValues removes values, in any spelling, in one atomic batch. A set goes with its
// last value. A value that is not there is no error, but one in a set with a routing
// policy is: use [Zone.Edit] for that.
func (z *Zone) RemoveValues(ctx context.Context, values ...Value) (*Result, error) {
	return z.EditNames(ctx, valueNames(values), removing(values))
}

// AddValues returns the plan that [Zone.AddValues] would send.
func (s *Snapshot) AddValues(ctx context.Context, values ...Value) (*changeset.Plan, error) {
	return s.editValues(ctx, values, adding(values))
}

// RemoveValues returns the plan that [Zone.RemoveValues] would send.
func (s *Snapshot) RemoveValues(ctx context.Context, values ...Value) (*changeset.Plan, error) {
	return s.editValues(ctx, values, removing(values))
}

func (s *Snapshot) editValues(ctx context.Context, values []Value, edit editFunc) (*changeset.Plan, error) {
	names, err := parseNames(valueNames(values))
	if err != nil {
		return nil, err
	}
	return s.edit(ctx, names, edit, s.z.settingsOfEdit(nil))
}

func valueNames(values []Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Name
	}
	return names
}

func (v Value) group() normalize.Key {
	return normalize.Key{Name: nameFrom(&v.Name), Type: normalize.Type(v.Type)}
}

func adding(values []Value) editFunc {
	return func(sets []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
		index := make(map[normalize.Key]int, len(sets))
		for i := range sets {
			index[keyOf(&sets[i])] = i
		}
		for _, v := range values {
			i, exists := index[v.group()]
			if !exists {
				i = len(sets)
				index[v.group()] = i
				sets = append(sets, types.ResourceRecordSet{Name: &v.Name, Type: v.Type, TTL: &v.TTL})
			}
			sets[i].ResourceRecords = append(sets[i].ResourceRecords, types.ResourceRecord{Value: &v.Data})
		}
		return sets, nil
	}
}

// A groupValue is a value in its one spelling, and the group that it is in.
type groupValue struct {
	group normalize.Key
	data  string
}

func removing(values []Value) editFunc {
	return func(sets []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
		unwanted := make(map[groupValue]bool, len(values))
		for _, v := range values {
			if t := v.group().Type; !slices.Contains(t.Values(), t) { // or there would only seem to be nothing to do
				return nil, fmt.Errorf("%s: there is no type %s", text.Short(v.Name), text.Quote(string(v.Type)))
			}
			data, err := normalize.Value(v.Type, v.Data)
			if err != nil {
				return nil, fmt.Errorf("%s %s: %w", text.Short(v.Name), text.Short(string(v.Type)), err)
			}
			unwanted[groupValue{v.group(), data}] = true
		}

		var kept []types.ResourceRecordSet
		for _, set := range sets {
			key, had := keyOf(&set), len(set.ResourceRecords)
			set.ResourceRecords = slices.DeleteFunc(set.ResourceRecords, func(r types.ResourceRecord) bool {
				data, err := normalize.Value(key.Type, rrset.Get(r.Value))
				return err == nil && unwanted[groupValue{zone.GroupOf(key), data}]
			})
			if len(set.ResourceRecords) < had && key.SetID != "" {
				return nil, fmt.Errorf("%s has the value, and it has a routing policy: change that set as a whole", key)
			}
			if len(set.ResourceRecords) > 0 || had == 0 {
				kept = append(kept, set)
			}
		}
		return kept, nil
	}
}
