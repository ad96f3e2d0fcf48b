package live

import (
	"context"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/account"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/normalize"
)

// A survey reads whole zones side by side, and records which of them lead to which. It keeps
// few snapshots, so the account is never all in memory. Its indexes are the directory's.
type survey struct {
	directory Directory

	mu        sync.Mutex
	links     *account.Links
	snapshots map[int]*Snapshot
	// kept counts the record sets in those snapshots, by whether the zone changes.
	kept map[bool]int
}

// mostKept bounds survey.kept. A zone that did not fit is read again if it is needed.
const mostKept = 20000

func newSurvey(d Directory) *survey {
	details := make([]zone.Details, len(d.zones))
	for i, z := range d.zones {
		details[i] = identityOf(z)
	}
	return &survey{directory: d, links: account.NewLinks(details), snapshots: map[int]*Snapshot{}, kept: map[bool]int{}}
}

func identityOf(z changeset.Zone) zone.Details {
	return zone.Details{Apex: apexOf(z), ID: normalize.ZoneID(z.ID), Private: z.Private}
}

// read returns a zone's kept snapshot, or else a new one.
func (s *survey) read(ctx context.Context, index int, mode read.Mode) (*Snapshot, error) {
	if kept := s.snapshot(index); kept != nil {
		return kept, nil
	}
	return s.directory.Open(s.directory.zones[index].ID).snapshot(ctx, nil, mode)
}

// snapshot returns a zone's snapshot, or nil if it was not kept.
func (s *survey) snapshot(index int) *Snapshot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.snapshots[index]
}

// add records a zone's links. The snapshot is nil if the zone could not be read.
func (s *survey) add(index int, snapshot *Snapshot, current, desired []types.ResourceRecordSet, changes bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.links.Add(index, current, desired)
	if s.kept[changes]+len(current) <= mostKept {
		s.kept[changes] += len(current)
		s.snapshots[index] = snapshot
	}
}

// has reports whether a zone has been added.
func (s *survey) has(index int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.links.Has(index)
}

// mayLoseTarget is [account.Links.MayLoseTarget], which needs no lock.
func (s *survey) mayLoseTarget(index int, z account.Zone) bool {
	return s.links.MayLoseTarget(index, z)
}

// groups returns the groups of zones whose changes depend on each other.
func (s *survey) groups(changes func(index int) bool) [][]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.links.Groups(changes)
}
