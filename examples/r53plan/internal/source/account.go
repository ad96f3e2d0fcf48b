package source

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/smithy-go/logging"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
)

// An Account is Route 53 as the command line reaches it. It loads the AWS configuration when
// it is first used, so an offline command needs none.
type Account struct {
	Profile string
	// Pacing are the options of every request, and Options the further ones of a zone.
	Pacing, Options []live.Option
	Notef           func(format string, args ...any)

	client *countingClient
	opened map[zoneChoice]Handle
}

// A zoneChoice is the flags that choose a zone.
type zoneChoice struct {
	name, id string
	private  bool
}

// A Handle is an open hosted zone, with its name, ID and visibility.
type Handle struct {
	*live.Zone
	Details changeset.Zone
}

func (a *Account) connect(ctx context.Context) error {
	if a.client != nil {
		return nil
	}
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(a.Profile),
		config.WithDefaultRegion("us-east-1"), // Route 53 is global, but the SDK needs a region.
		config.WithLogger(logging.Nop{}),      // The default logger would print replies unescaped.
	)
	if err != nil {
		return fmt.Errorf("loading the AWS configuration: %w", err)
	}
	a.client = &countingClient{Client: route53.NewFromConfig(cfg), notef: a.Notef}
	a.opened = map[zoneChoice]Handle{}
	return nil
}

// Open opens the hosted zone with want's ID or, if it has none, with want's name and visibility.
func (a *Account) Open(ctx context.Context, want changeset.Zone) (Handle, error) {
	if err := a.connect(ctx); err != nil {
		return Handle{}, err
	}
	choice := zoneChoice{want.Name, want.ID, want.Private}
	if handle, isOpen := a.opened[choice]; isOpen {
		return handle, nil
	}
	open := a.openByID
	if want.ID == "" {
		open = a.openByName
	}
	handle, err := open(ctx, want)
	if err != nil {
		return Handle{}, err
	}
	a.opened[choice], a.opened[zoneChoice{id: handle.Details.ID}] = handle, handle
	return handle, nil
}

// Read opens a zone as Open does, and reads all of it.
func (a *Account) Read(ctx context.Context, want changeset.Zone) (*live.Snapshot, error) {
	zone, err := a.Open(ctx, want)
	if err != nil {
		return nil, err
	}
	return zone.Read(ctx)
}

func (a *Account) openByID(ctx context.Context, want changeset.Zone) (Handle, error) {
	zone := live.Open(a.client, want.ID, slices.Concat(a.Pacing, a.Options)...)
	snapshot, err := zone.ReadNames(ctx)
	if err != nil {
		return Handle{}, err
	}
	details := snapshot.Zone()
	if want.Name != "" && !sameName(details.Name, want.Name) {
		return Handle{}, fmt.Errorf("the hosted zone %s is for %s, not %s", details.ID, details.Name, want.Name)
	}
	return Handle{zone, details}, nil
}

func (a *Account) openByName(ctx context.Context, want changeset.Zone) (Handle, error) {
	name, err := normalize.ParseName(want.Name)
	if err != nil {
		return Handle{}, fmt.Errorf("-zone: %w", err)
	}
	all, err := live.ListZones(ctx, a.client, a.Pacing...)
	if err != nil {
		return Handle{}, fmt.Errorf("looking up the zone %s (-zone-id needs no lookup): %w", name, err)
	}
	named := all.Where(func(z changeset.Zone) bool { return sameName(z.Name, want.Name) })
	chosen := named.Where(func(z changeset.Zone) bool { return z.Private == want.Private })
	switch {
	case len(named.Zones()) == 0:
		return Handle{}, fmt.Errorf("the account has no hosted zone named %s", name)
	case len(chosen.Zones()) == 0 && want.Private:
		return Handle{}, fmt.Errorf("the account has no private zone named %s, only a public one", name)
	case len(chosen.Zones()) == 0:
		a.Notef("The account has %s only as a private zone.", name)
		chosen = named
	}
	details, err := chosen.Find(want.Name)
	if errors.As(err, new(*live.AmbiguousError)) {
		return Handle{}, fmt.Errorf("%w; choose one with -zone-id", err)
	}
	if err != nil {
		return Handle{}, err
	}
	return a.openByID(ctx, details)
}

func sameName(a, b string) bool {
	x, errA := normalize.ParseName(a)
	y, errB := normalize.ParseName(b)
	return errA == nil && errB == nil && x == y
}
