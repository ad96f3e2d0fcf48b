package read

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// A Snapshot is the part of a zone that one call has read. It can grow, but what it holds
// stays as it was read, since the caller may have derived its changes from that. It is not
// safe for concurrent use.
type Snapshot struct {
	z            *Zone
	apex         normalize.Name
	details      Details
	freshDetails bool // the details were asked for by this snapshot, so they are not in doubt
	mode         Mode
	expectsWhole bool // see Intent.ListsZone

	sets     []types.ResourceRecordSet // exactly those at the covered names; never changed in place
	whole    bool                      // every name is covered, and the fields below are unused
	coverage zone.Coverage
	pages    []page // every reply so far, so that no part of the zone is requested twice
	runs     []run  // the same replies, by name

	listing *zone.Listing // the index of sets; nil until it is wanted
}

// Read reads the record sets at names, or the whole zone if names is nil. It asks for the
// zone's details only if nothing else shows its name.
func (z *Zone) Read(ctx context.Context, names Names) (*Snapshot, error) {
	return z.newSnapshot().read(ctx, names, nil)
}

// An Intent is what a call means to do at the names that it reads. It affects only the cost.
type Intent struct {
	// Created has the names that are meant to be new, and Upserted those that are written and may be.
	Created, Upserted Names
	// ListsZone says that the plan will probably need the whole zone.
	ListsZone bool
}

// ReadToWrite is Read ahead of a plan. For a new name, the request that reads it goes out
// together with those that its plan will probably need, which saves a round trip.
func (z *Zone) ReadToWrite(ctx context.Context, names Names, intent Intent) (*Snapshot, error) {
	ancestors := Names{}
	for _, name := range z.noteWrites(intent) {
		for above := name.Parent(); above != (normalize.Name{}); above = above.Parent() {
			ancestors[above] = true
		}
	}
	var likely []normalize.Name
	for name := range ancestors {
		likely = append(likely, name, parseName("*."+name.String()))
	}
	s := z.newSnapshot()
	s.expectsWhole = intent.ListsZone
	return s.read(ctx, names, likely)
}

// A Mode says what a snapshot is read for.
type Mode struct {
	// ForReview says that a person will see the zone or its plans. If nothing has described the
	// zone yet, the details are asked for at once, and otherwise when a plan has changes.
	ForReview bool
	// PageByPage reads the whole zone in the fewest requests, and caches only its size. It is
	// for zones that are read side by side, where requests cost more than round trips.
	PageByPage bool
}

// ReadAs is Read in another mode than the zero Mode.
func (z *Zone) ReadAs(ctx context.Context, names Names, mode Mode) (*Snapshot, error) {
	s := z.newSnapshot()
	s.mode = mode
	if !mode.ForReview || s.details.zone != unknown || z.checkID() != nil {
		return s.read(ctx, names, nil)
	}
	var both errgroup.Group
	both.Go(func() error { return s.fetchDetails(ctx) })
	if _, l := z.cached(); names == nil && l.starts == nil {
		both.Go(func() error { return s.fetchFirstPage(ctx) })
	}
	if err := both.Wait(); err != nil {
		return nil, err
	}
	return s.read(ctx, names, nil)
}

func (z *Zone) newSnapshot() *Snapshot {
	details, _ := z.cached()
	return &Snapshot{z: z, details: details}
}

// read fills a new snapshot. Likely has names to request along with the others.
func (s *Snapshot) read(ctx context.Context, names Names, likely []normalize.Name) (*Snapshot, error) {
	err := s.findApex(ctx)
	if err != nil {
		return nil, err
	}
	if names == nil {
		err = s.fetchAll(ctx)
	} else {
		likely = slices.DeleteFunc(likely, func(name normalize.Name) bool { return name == s.apex })
		err = s.fetch(ctx, zone.Needs{Names: slices.AppendSeq(likely, maps.Keys(names))})
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// findApex learns the zone's name in the cheapest way: from the cache, then from the first
// page, which is all of a small zone, and then from GetHostedZone.
func (s *Snapshot) findApex(ctx context.Context) error {
	if err := s.z.checkID(); err != nil {
		return err
	}
	if s.details.Name == "" && !s.details.Described {
		if err := s.fetchFirstPage(ctx); err != nil {
			return err
		}
		s.details, _ = s.z.cached()
	}
	if s.details.Name == "" {
		if err := s.fetchDetails(ctx); err != nil {
			return err
		}
	}
	id := text.Short(s.details.ID)
	if s.details.Name == "" {
		return fmt.Errorf("hosted zone %s: its name is not known, as it lists no SOA record and GetHostedZone does not give it; pass the name to live.OpenZone", id)
	}
	apex, err := normalize.ParseName(s.details.Name)
	if err != nil {
		return fmt.Errorf("hosted zone %s: its %w", id, err)
	}
	s.apex = apex
	return nil
}

// Apex returns the zone's name.
func (s *Snapshot) Apex() normalize.Name { return s.apex }

// Described reports whether the Private field of [Snapshot.Zone] is known.
func (s *Snapshot) Described() bool { return s.details.Described }

// Zone returns a copy of the details that are known. For a part of the zone, SetCount is
// larger than the number of record sets that were read.
func (s *Snapshot) Zone() changeset.Zone {
	z := s.details.Zone
	z.Protections, z.Guardrails = slices.Clone(z.Protections), slices.Clone(z.Guardrails)
	z.SetCount = len(s.sets)
	if !s.whole {
		_, l := s.z.cached()
		z.SetCount = max(l.size, len(s.sets)+1)
	}
	return z
}

// Sets returns all the record sets that were read. The caller must not change them.
func (s *Snapshot) Sets() []types.ResourceRecordSet { return s.sets }

// At returns the record sets at names, which must have been read, in no fixed order.
func (s *Snapshot) At(names Names) []types.ResourceRecordSet {
	var sets []types.ResourceRecordSet
	listing := s.Listing()
	for name := range names {
		for i := range listing.At(name) {
			sets = append(sets, *listing.Set(i))
		}
	}
	return sets
}

// Find returns the record set with a key, whose name must have been read, or nil.
func (s *Snapshot) Find(key normalize.Key) *types.ResourceRecordSet {
	return s.Listing().Set(s.Listing().Find(key))
}

// Listing returns the planner's index of the snapshot. It is valid until the snapshot changes.
func (s *Snapshot) Listing() *zone.Listing {
	if s.listing != nil {
		return s.listing
	}
	d := zone.Details{
		Apex: s.apex, ID: s.details.ID, Private: s.details.Private, Undescribed: !s.details.Described,
		Protections: s.details.Protections, Guardrails: s.details.Guardrails, LinkedService: s.details.LinkedService,
	}
	if s.whole {
		s.listing = zone.NewListing(d, s.sets)
	} else {
		_, l := s.z.cached()
		d.SetCount = l.size
		s.listing = zone.NewPartialListing(d, s.sets, &s.coverage)
	}
	return s.listing
}

// Clone returns a snapshot that can grow and advance without changing s.
func (s *Snapshot) Clone() *Snapshot {
	clone := *s
	clone.sets, clone.pages, clone.runs = slices.Clip(s.sets), slices.Clip(s.pages), slices.Clip(s.runs)
	clone.coverage = s.coverage.Clone()
	clone.freshDetails, clone.mode, clone.listing = false, Mode{}, nil
	return &clone
}

// Advance brings the snapshot up to date with steps that have been applied.
func (s *Snapshot) Advance(steps []plan.Step) {
	replaced := make(map[zone.SetIndex]bool, len(steps))
	sets := make([]types.ResourceRecordSet, 0, len(s.sets))
	for _, step := range steps {
		replaced[s.Listing().Find(step.Key)] = true
		if after := step.Sets[zone.After]; after != nil {
			sets = append(sets, *after)
		}
	}
	for i, set := range s.sets {
		if !replaced[zone.SetIndex(i)] {
			sets = append(sets, set)
		}
	}
	s.sets, s.listing = sets, nil
}

// Revert takes the snapshot back to before steps that have been applied.
func (s *Snapshot) Revert(steps []plan.Step) {
	var reversed []plan.Step
	seen := map[normalize.Key]bool{}
	for _, step := range steps {
		if !seen[step.Key] {
			seen[step.Key] = true
			step.Sets[zone.After] = step.Sets[zone.Before]
			reversed = append(reversed, step)
		}
	}
	s.Advance(reversed)
}

// fetchDetails gives the snapshot all the details that the handle has or can get.
func (s *Snapshot) fetchDetails(ctx context.Context) error {
	if s.details.isComplete() || s.freshDetails {
		return nil
	}
	had, _ := s.z.cached()
	details, err := s.z.Details(ctx)
	if err != nil {
		return err
	}
	s.details, s.listing = details, nil
	s.freshDetails = had.zone != known && had.protections != known
	return nil
}

// RefreshDetails reads the details again, unless this snapshot has just read them. It
// reports whether they differ in a way that can change a plan's problems.
func (s *Snapshot) RefreshDetails(ctx context.Context) (changed bool, err error) {
	if s.freshDetails {
		return false, nil
	}
	s.z.ForgetDetails()
	details, err := s.z.Details(ctx)
	if err != nil {
		return false, err
	}
	old := s.details.Zone
	old.Name = details.Name
	s.details, s.freshDetails, s.listing = details, true, nil
	return !reflect.DeepEqual(old, details.Zone), nil
}

// An AliasScan says whether a plan that stops a name from resolving reads the whole zone,
// to find what points at that name.
type AliasScan bool

// The choices.
const (
	ScanAliases   AliasScan = true
	SkipAliasScan AliasScan = false
)

// Plan calls try, fetches what it asked about and the snapshot lacked, and repeats until
// the result of try is the one that the whole zone would give. The caller keeps that result;
// Plan looks at it only to decide whether the zone's details can matter.
func (s *Snapshot) Plan(ctx context.Context, aliases AliasScan, try func(*zone.Listing) (*plan.Plan, problem.List)) error {
	askedForDetails := false
	for {
		listing := s.Listing()
		listing.SkipAliasScan = aliases == SkipAliasScan
		listing.TakeNeeds() // Earlier questions are not this plan's.
		p, problems := try(listing)
		if p != nil {
			problems = slices.Concat(problems, p.Skipped())
		}

		var err error
		switch needs := listing.TakeNeeds(); {
		case !needs.IsEmpty():
			err = s.fetch(ctx, needs)
		case !s.freshDetails && slices.ContainsFunc(problems, restsOnDetails):
			_, err = s.RefreshDetails(ctx)
		case !askedForDetails && s.detailsMatter(p):
			askedForDetails = true
			err = s.fetchDetails(ctx)
		}
		if err != nil || s.listing == listing { // Whatever is fetched replaces the listing.
			return err
		}
	}
}

func restsOnDetails(p problem.Problem) bool {
	return p.Rule == rule.Protection || p.Rule == rule.Guardrail || p.Rule == rule.LinkedService
}

// detailsMatter reports whether a plan is worth the requests for the zone's details. One
// batch that nobody reviews is not: Route 53 rejects all of it if a protection forbids it.
func (s *Snapshot) detailsMatter(p *plan.Plan) bool {
	if p == nil {
		return s.mode.ForReview
	}
	return p.Len() > 1 || p.Len() == 1 && s.mode.ForReview
}

// fetchFirstPage reads the start of the zone, unless the snapshot has it.
func (s *Snapshot) fetchFirstPage(ctx context.Context) error {
	if slices.ContainsFunc(s.pages, page.isFirst) {
		return nil
	}
	first, err := s.z.api.List(ctx, service.Position{}, service.PageSize)
	if err != nil {
		return err
	}
	s.z.learnFromFirstPage(first)
	s.pages = append(s.pages, page{Page: first})
	return nil
}
