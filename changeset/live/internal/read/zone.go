// Package read is the layer of package live that reads record sets. It lists a zone with
// several requests at once, fetches the parts that the planner asks about, and caches what
// makes the next read cheaper. Record sets themselves are never cached.
package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/text"
	"github.com/r53plan/r53plan/normalize"
)

// A Zone reads one hosted zone. It is safe for concurrent use.
type Zone struct {
	// LongLived says that the zone will be read many times, as by a controller, so that the
	// requests of its first read matter more than its time. It is set before the first use.
	LongLived bool

	api *service.Zone
	// detailsTurn lets callers that want the details at the same time share one reading.
	detailsTurn *semaphore.Weighted

	mu sync.Mutex
	// Outdated details do no harm: Route 53 enforces what they lack, and they are read
	// again before they reject a plan.
	details Details
	// The layout decides only how the zone is read, never what is found.
	layout layout
}

// Details are the facts about a zone that its record sets do not show.
type Details struct {
	changeset.Zone      // Name is empty until something has shown it
	Described      bool // Private is known, from GetHostedZone or from the caller

	zone, protections knowledge
}

// A knowledge says whether one part of the details still has to be asked for.
type knowledge uint8

const (
	unknown     knowledge = iota
	known                 // it was read, or the caller gave it
	unavailable           // the operation is denied or missing, so it is not tried again
)

func (d Details) isComplete() bool { return d.zone != unknown && d.protections != unknown }

// NewZone returns a Zone that knows nothing yet.
func NewZone(api *service.Zone) *Zone {
	return &Zone{api: api, detailsTurn: semaphore.NewWeighted(1), details: Details{Zone: changeset.Zone{ID: api.ID()}}}
}

// API returns what the Zone makes its requests with.
func (z *Zone) API() *service.Zone { return z.api }

// Tell gives the Zone what GetHostedZone would, and the protections if there are any.
func (z *Zone) Tell(told changeset.Zone) {
	z.mu.Lock()
	defer z.mu.Unlock()
	z.details.setZone(told)
	z.details.ID = normalize.ZoneID(cmp.Or(told.ID, z.api.ID()))
	if told.Protections != nil {
		z.details.Protections, z.details.protections = slices.Clone(told.Protections), known
	}
	z.layout.resize(told.SetCount)
}

func (d *Details) setZone(described changeset.Zone) {
	d.Name, d.Private, d.LinkedService = described.Name, described.Private, described.LinkedService
	d.Guardrails = slices.Clone(described.Guardrails)
	d.Described, d.zone = true, known
}

func (z *Zone) cached() (Details, layout) {
	z.mu.Lock()
	defer z.mu.Unlock()
	return z.details, z.layout
}

func (z *Zone) update(change func(*Details, *layout)) {
	z.mu.Lock()
	defer z.mu.Unlock()
	change(&z.details, &z.layout)
}

// checkID rejects a handle that cannot be meant for any zone.
func (z *Zone) checkID() error {
	details, _ := z.cached()
	switch {
	case z.api.ID() == "":
		return errors.New("the hosted zone ID is empty")
	case details.ID != z.api.ID():
		return fmt.Errorf("the handle is for the hosted zone %s, but was given the details of %s", text.Short(z.api.ID()), text.Short(details.ID))
	}
	return nil
}

// ForgetDetails has the details read again when they are next wanted. The zone's name and
// visibility stay, as they cannot change.
func (z *Zone) ForgetDetails() {
	z.update(func(d *Details, _ *layout) {
		d.Protections, d.Guardrails, d.LinkedService = nil, nil, ""
		if d.zone == known {
			d.zone = unknown
		}
		if d.protections == known {
			d.protections = unknown
		}
	})
}

// Details returns the zone's details, and asks for the parts that are not cached. A part
// that is denied, or that Route 53 fails to give, is left out: a plan can do without it.
func (z *Zone) Details(ctx context.Context) (Details, error) {
	if err := z.checkID(); err != nil {
		return Details{}, err
	}
	if err := z.detailsTurn.Acquire(ctx, 1); err != nil {
		return Details{}, err
	}
	defer z.detailsTurn.Release(1)

	var both errgroup.Group
	had, _ := z.cached()
	if had.zone == unknown {
		both.Go(func() error { return z.fetchDescription(ctx) })
	}
	if had.protections == unknown {
		both.Go(func() error { return z.fetchProtections(ctx) })
	}
	err := both.Wait()
	details, _ := z.cached()
	return details, err
}

// Describe is Details without the protections, for a Zone that has not been used yet.
func (z *Zone) Describe(ctx context.Context) (changeset.Zone, error) {
	err := z.checkID()
	if err == nil {
		err = z.fetchDescription(ctx)
	}
	details, _ := z.cached()
	return details.Zone, err
}

func (z *Zone) fetchDescription(ctx context.Context) error {
	described, err := z.api.Describe(ctx)
	z.update(func(d *Details, l *layout) {
		d.zone = knowledgeAfter(err)
		if err == nil {
			d.setZone(described)
			l.resize(described.SetCount)
		}
	})
	return fatalOnly(ctx, err)
}

func (z *Zone) fetchProtections(ctx context.Context) error {
	protections, err := z.api.Protections(ctx)
	z.update(func(d *Details, _ *layout) { d.Protections, d.protections = protections, knowledgeAfter(err) })
	return fatalOnly(ctx, err)
}

func knowledgeAfter(err error) knowledge {
	switch {
	case err == nil:
		return known
	case service.KindOf(err).IsUnavailable():
		return unavailable
	}
	return unknown
}

// fatalOnly returns the error of an optional request only if other requests would fail too.
func fatalOnly(ctx context.Context, err error) error {
	kind := service.KindOf(err)
	if ctx.Err() != nil || kind == service.LostReply || kind == service.NoZone || kind == service.Throttled {
		return err
	}
	return nil
}

// learnFromFirstPage caches what the start of the zone shows: its name, and whether one
// page holds all of it.
func (z *Zone) learnFromFirstPage(first *service.Page) {
	z.update(func(d *Details, l *layout) {
		d.Name = cmp.Or(d.Name, apexIn(first))
		if !first.IsLast() && l.pages() <= 1 {
			*l = layout{severalPages: true}
		}
	})
}

// apexIn returns the zone's name from its first page, or "" if that is a mock's that does
// not show it. The apex is listed first, but can have so many record sets that its SOA is
// on a later page.
func apexIn(first *service.Page) string {
	soa := slices.IndexFunc(first.Sets, func(set types.ResourceRecordSet) bool { return set.Type == types.RRTypeSoa })
	switch {
	case soa >= 0:
		return service.PositionOf(&first.Sets[soa]).Name
	case len(first.Sets) > 0 && service.PositionOf(&first.Sets[0]).Name == first.Next.Name:
		return first.Next.Name
	}
	return ""
}
