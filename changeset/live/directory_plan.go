package live

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/internal/text"
)

// sideBySide calls do for each of some zones, with a few of them in flight at a time. That is
// enough to keep an account's limiter busy.
func sideBySide[T any](zones []T, do func(int, T)) {
	const inFlight = 8
	var group errgroup.Group
	group.SetLimit(inFlight)
	for i, z := range zones {
		group.Go(func() error {
			do(i, z)
			return nil
		})
	}
	_ = group.Wait() // No call returns an error.
}

// Read reads every zone, several at a time, and calls visit with each. Use this to export or
// audit an account: only the zones in flight are in memory. The calls of visit never overlap,
// and come in no fixed order.
//
// A failure stops no other zone. The error joins a [*ZoneError] for each zone that could not
// be read, or for which visit failed.
func (d Directory) Read(ctx context.Context, visit func(changeset.Zone, *Snapshot) error) error {
	var visiting sync.Mutex
	failures := make([]error, len(d.zones))
	sideBySide(d.zones, func(i int, z changeset.Zone) {
		s, err := d.Open(z.ID).snapshot(ctx, nil, read.Mode{ForReview: true, PageByPage: len(d.zones) > 1})
		if err == nil {
			visiting.Lock()
			defer visiting.Unlock()
			err = visit(z, s)
		}
		failures[i] = inZone(z, err)
	})
	return errors.Join(failures...)
}

// A DesiredZone is one of the zones given to [Directory.Plan].
type DesiredZone struct {
	// ID is that of one of the directory's zones.
	ID string
	// Sets returns the record sets that the zone should have. It is called when the zone is in
	// flight, at the same time as those of other zones, and again if the zone has to be planned
	// together with others.
	Sets func() ([]types.ResourceRecordSet, error)
	// Options follow those of [PlanWith].
	Options []changeset.Option
}

// Plan reads zones and plans for them as [changeset.DiffZones] does, and sends nothing. Use
// this when a person reviews the plans; then pass them to [Directory.Apply].
//
// The plans are by the indexes of zones. One that could not be read or planned has an Err,
// and the other plans skip what relies on it. The directory's other zones are read only if a
// delegation to them changes. A zone with no changes costs one request for each 300 record sets.
func (d Directory) Plan(ctx context.Context, zones []DesiredZone) changeset.ZonePlans {
	plans := make(changeset.ZonePlans, len(zones))
	p := d.newPlanning(true)
	planned := map[int]*plannedZone{}
	for i, desired := range zones {
		index, err := d.indexOf(desired.ID)
		switch {
		case err != nil:
			plans[i].Err = err
		case p.zones[index] != nil:
			plans[i].Err = fmt.Errorf("the hosted zone %s is given twice", text.Short(desired.ID))
		case desired.Sets == nil:
			plans[i].Err = fmt.Errorf("the hosted zone %s is given with no Sets function", text.Short(desired.ID))
		default:
			planned[i] = p.add(index, desired.Sets, d.Open(desired.ID).config.settings(desired.Options))
		}
	}
	p.run(ctx)
	for i, z := range planned {
		plans[i] = z.plan
	}
	return plans
}

// A planning plans each zone alone as soon as it is read. It then plans together only the
// groups of zones whose changes depend on each other.
type planning struct {
	survey    *survey
	forReview bool
	zones     []*plannedZone // by the directory's indexes; nil for a zone that is not involved
	desired   []*plannedZone // those that are to be planned
}

type plannedZone struct {
	index   int // in the directory
	handle  *Zone
	desired func() ([]types.ResourceRecordSet, error) // nil if the zone is only read
	cfg     option.Config
	alone   changeset.ZonePlan
	plan    changeset.ZonePlan // the same as alone, unless the zone is in a group
}

func (d Directory) newPlanning(forReview bool) *planning {
	return &planning{survey: newSurvey(d), forReview: forReview, zones: make([]*plannedZone, len(d.zones))}
}

func (p *planning) add(index int, desired func() ([]types.ResourceRecordSet, error), cfg option.Config) *plannedZone {
	z := p.involve(index)
	z.desired, z.cfg = desired, cfg
	p.desired = append(p.desired, z)
	return z
}

func (p *planning) involve(index int) *plannedZone {
	if p.zones[index] == nil {
		p.zones[index] = &plannedZone{index: index, handle: p.survey.directory.Open(p.survey.directory.zones[index].ID)}
	}
	return p.zones[index]
}

// run gives each zone its plan, and returns the groups that it planned together.
func (p *planning) run(ctx context.Context) [][]*plannedZone {
	sideBySide(p.desired, func(_ int, z *plannedZone) { p.planAlone(ctx, z) })

	var groups [][]*plannedZone
	for _, indexes := range p.survey.groups(func(i int) bool { return hasChanges(p.zones[i].alone) }) {
		var group []*plannedZone
		for _, index := range indexes {
			group = append(group, p.involve(index))
		}
		p.planTogether(ctx, group)
		groups = append(groups, group)
	}
	return groups
}

// hasChanges reports whether a zone may differ from what is desired of it.
func hasChanges(p changeset.ZonePlan) bool {
	return p.Err != nil || p.Plan.Len() > 0 || len(p.Plan.Skipped()) > 0
}

func (p *planning) planAlone(ctx context.Context, z *plannedZone) {
	s, in := p.input(ctx, z)
	z.alone.Err = in.Err
	if in.Err == nil {
		z.alone.Plan, z.alone.Err = s.diff(ctx, in.Desired, z.cfg, pipeline.Sending{})
	}
	z.plan = z.alone
	p.survey.add(z.index, s, in.Current, in.Desired, hasChanges(z.alone))
}

func (p *planning) planTogether(ctx context.Context, group []*plannedZone) {
	inputs := make([]changeset.ZoneInput, len(group))
	sideBySide(group, func(i int, z *plannedZone) { _, inputs[i] = p.input(ctx, z) })
	for i, plan := range changeset.DiffZones(inputs) {
		group[i].plan = plan
	}
}

// input reads a zone, unless its snapshot was kept, and gets its desired record sets.
func (p *planning) input(ctx context.Context, z *plannedZone) (*Snapshot, changeset.ZoneInput) {
	in := changeset.ZoneInput{Zone: p.survey.directory.zones[z.index], ReadOnly: z.desired == nil}
	s, err := p.survey.read(ctx, z.index, read.Mode{ForReview: p.forReview, PageByPage: len(p.desired) > 1})
	if err != nil {
		in.Err = err
		return nil, in
	}
	in.Zone, in.Current = s.Zone(), s.read.Sets()
	if !in.ReadOnly {
		in.Desired, in.Err = z.desired()
		in.Options = []changeset.Option{changeset.Option(option.New(func(cfg *option.Config) { *cfg = z.cfg.Clone() }))}
	}
	return s, in
}
