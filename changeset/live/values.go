package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Value is one value of a record set that has no routing policy.
type Value struct {
	Name string
	Type types.RRType
	TTL  int64  // It is used only if the record set has to be created.
	Data string // A TXT value may be given with or without its quotes.
}

// AddValue adds a value to a record set, and creates that if necessary. Use this when others
// may have values in the same record set, as with ACME tokens. It keeps those values and the
// TTL, even if they are written at the same moment. A value that is there already is no error.
//
//	Zone:    _acme-challenge TXT "one"
//	Add:     _acme-challenge TXT "two"
//	Result:  _acme-challenge TXT "one" "two" (two values)
//
// The name is a full one, such as "_acme-challenge.example.com". To return only once the name
// servers have the value, open the handle with [WaitInSync]. If the value was there already,
// there is no change to wait for: the call returns at once, and [Result.InSync] is false.
func (z *Zone) AddValue(ctx context.Context, name string, t types.RRType, ttl int64, value string) (*Result, error) {
	return z.AddValues(ctx, Value{name, t, ttl, value})
}

// RemoveValue removes a value, given in any equivalent form, and keeps the others. Use this to
// clean up after [Zone.AddValue]. A record set is deleted with its last value.
//
//	Zone:    _acme-challenge TXT "one" "two" (two values)
//	Remove:  _acme-challenge TXT "two"
//	Result:  _acme-challenge TXT "one"
//
// A value that is not there is no error. One in a record set with a routing policy is: use
// [Zone.Edit] for that.
func (z *Zone) RemoveValue(ctx context.Context, name string, t types.RRType, value string) (*Result, error) {
	return z.RemoveValues(ctx, Value{Name: name, Type: t, Data: value})
}

// AddValues is [Zone.AddValue] for several values, in one atomic batch.
func (z *Zone) AddValues(ctx context.Context, values ...Value) (*Result, error) {
	return z.EditNames(ctx, valueNames(values), adding(values))
}

// RemoveValues is [Zone.RemoveValue] for several values, in one atomic batch.
func (z *Zone) RemoveValues(ctx context.Context, values ...Value) (*Result, error) {
	return z.EditNames(ctx, valueNames(values), removing(values))
}

// AddValues returns the plan that [Zone.AddValues] would send, and sends nothing.
func (s *Snapshot) AddValues(ctx context.Context, values ...Value) (*changeset.Plan, error) {
	return s.editValues(ctx, values, adding(values))
}

// RemoveValues returns the plan that [Zone.RemoveValues] would send, and sends nothing.
func (s *Snapshot) RemoveValues(ctx context.Context, values ...Value) (*changeset.Plan, error) {
	return s.editValues(ctx, values, removing(values))
}

func (s *Snapshot) editValues(ctx context.Context, values []Value, edit editFunc) (*changeset.Plan, error) {
	names, err := read.ParseNames(valueNames(values))
	if err != nil {
		return nil, err
	}
	return s.edit(ctx, names, edit, s.z.config.settingsOfEdit(nil))
}

func valueNames(values []Value) []string {
	names := make([]string, len(values))
	for i, v := range values {
		names[i] = v.Name
	}
	return names
}

func (v Value) key() normalize.Key {
	return keyOf(&types.ResourceRecordSet{Name: &v.Name, Type: v.Type})
}

func adding(values []Value) editFunc {
	return func(sets []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
		index := make(map[normalize.Key]int, len(sets))
		for i := range sets {
			index[keyOf(&sets[i])] = i
		}
		for _, v := range values {
			i, exists := index[v.key()]
			if !exists {
				i = len(sets)
				index[v.key()] = i
				sets = append(sets, types.ResourceRecordSet{Name: &v.Name, Type: v.Type, TTL: &v.TTL})
			}
			sets[i].ResourceRecords = append(sets[i].ResourceRecords, types.ResourceRecord{Value: &v.Data})
		}
		return sets, nil
	}
}

// A groupValue is a value in its canonical form, with its name and type.
type groupValue struct {
	group normalize.Key
	data  string
}

func removing(values []Value) editFunc {
	return func(sets []types.ResourceRecordSet) ([]types.ResourceRecordSet, error) {
		unwanted := make(map[groupValue]bool, len(values))
		for _, v := range values {
			if t := v.key().Type; !slices.Contains(t.Values(), t) { // Otherwise a typo would look like nothing to do.
				return nil, fmt.Errorf("%s: there is no type %s", text.Short(v.Name), text.Quote(string(v.Type)))
			}
			data, err := normalize.Value(v.Type, v.Data)
			if err != nil {
				return nil, fmt.Errorf("%s %s: %w", text.Short(v.Name), text.Short(string(v.Type)), err)
			}
			unwanted[groupValue{v.key(), data}] = true
		}

		var kept []types.ResourceRecordSet
		for _, set := range sets {
			key, had := keyOf(&set), len(set.ResourceRecords)
			set.ResourceRecords = slices.DeleteFunc(set.ResourceRecords, func(r types.ResourceRecord) bool {
				data, err := normalize.Value(key.Type, rrset.Get(r.Value))
				return err == nil && unwanted[groupValue{zone.GroupOf(key), data}]
			})
			if len(set.ResourceRecords) < had && key.SetID != "" {
				return nil, fmt.Errorf("%s has the value, and it has a routing policy: change that record set as a whole", key)
			}
			if len(set.ResourceRecords) > 0 || had == 0 {
				kept = append(kept, set)
			}
		}
		return kept, nil
	}
}
