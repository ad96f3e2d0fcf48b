package live

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// Refresh returns what a resource that held the given sets holds now, in the same
// order. Give it the options that the resource plans with.
//
// A set that means the same as the listed one is returned as it was given, so neither
// its spelling, an inferred alias zone, a kept "dualstack." nor a default TTL shows as
// drift. Any other is returned as it is listed: to import a set, give only its name,
// type and identifier. A set that is gone is left out, as are all if the zone is gone.
// A name that is invalid, relative or another zone's is an error.
func (z *Zone) Refresh(ctx context.Context, held []types.ResourceRecordSet, opts ...changeset.Option) ([]types.ResourceRecordSet, error) {
	keys, err := validKeys(held)
	if err != nil {
		return nil, err
	}
	s, err := z.read(ctx, namesOf(keys))
	if isGone(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if outside := s.outsideZone(keys); outside != nil {
		return nil, outside
	}
	cfg := z.settingsOfKeys(opts)
	cfg.Ties = nil
	if _, badOptions := changeset.Patch(s.Zone(), nil, nil, asOption(cfg)); badOptions != nil {
		return nil, badOptions
	}

	listing := s.listing()
	reader := match.NewReader(listing, &cfg)
	var now []types.ResourceRecordSet
	for i, key := range keys {
		switch listed := listing.Find(key); {
		case listed == zone.None:
		case reader.Describes(reader.Read(&held[i], listed), listed):
			now = append(now, held[i])
		default:
			now = append(now, *listing.Set(listed))
		}
	}
	return now, nil
}

// validKeys returns the key of each set that a resource held.
func validKeys(held []types.ResourceRecordSet) ([]normalize.Key, error) {
	keys := make([]normalize.Key, len(held))
	for i, set := range held {
		key, err := normalize.KeyOf(set)
		if err != nil {
			return nil, fmt.Errorf("held set %d: %w", i, err)
		}
		keys[i] = key
	}
	return keys, nil
}

// outsideZone refuses held keys that the zone cannot have. Taken for gone, their sets
// would be forgotten and stay.
func (s *Snapshot) outsideZone(held []normalize.Key) changeset.Problems {
	var problems changeset.Problems
	for _, key := range held {
		if !s.isInZone(key.Name) {
			problems = append(problems, &changeset.Problem{
				Rule: rule.NameInZone, Key: key, Index: -1,
				Cause: "the held set is outside the zone " + s.apex.String(), Fix: "give its full name",
			})
		}
	}
	return problems
}
