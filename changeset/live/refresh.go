package live

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/match"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/merge"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/normalize"
)

// Refresh returns the current version of each record set in held, in the same order, and
// omits those that are deleted. Only a Terraform provider needs it, for a resource's Read.
// Give it the options that the resource plans with.
//
// A record set that is equivalent to the listed one is returned as it was given, so neither
// its form, an inferred alias zone, a kept "dualstack." nor a default TTL shows as drift. Any
// other is returned as it is listed: to import one, give only its name, type and identifier.
// If the zone is deleted, all are omitted. A name that is invalid, relative or outside the
// zone is an error.
func (z *Zone) Refresh(ctx context.Context, held []types.ResourceRecordSet, opts ...changeset.Option) ([]types.ResourceRecordSet, error) {
	if z.config.err != nil {
		return nil, z.config.err
	}
	for i, set := range held {
		if _, err := normalize.KeyOf(set); err != nil {
			return nil, fmt.Errorf("held[%d]: %w", i, err)
		}
	}
	keys := normalize.Keys(held)
	s, err := z.reader.Read(ctx, read.NamesOf(keys))
	if service.KindOf(err) == service.NoZone {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if outside := merge.OutsideZone(s.Apex(), keys); outside != nil {
		return nil, outside
	}
	cfg := z.config.settingsOfKeys(opts)
	cfg.Ties = nil
	listing := s.Listing()
	if _, badOptions := pipeline.Patch(listing, nil, &cfg, pipeline.Sending{}); len(badOptions) > 0 {
		return nil, apply.Publish(badOptions)
	}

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
