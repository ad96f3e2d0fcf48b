package source

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/smithy-go/logging"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
)

// An Account is Route 53 as the command line reaches it. It loads the AWS configuration when
// it is first used, so an offline command needs none. It is not safe for concurrent use.
type Account struct {
	Profile string
	Options []live.Option
	Notef   func(format string, args ...any)

	// Directory has the zones that are known, and keeps the handles. It is set by the first
	// call of ListAll, Connect or Open.
	Directory live.Directory
	client    *progressClient // nil until that call
}

// Connect makes a directory of new handles that know nothing of their zones. It makes no request.
func (a *Account) Connect(ctx context.Context) error {
	if a.client == nil {
		cfg, err := config.LoadDefaultConfig(ctx,
			config.WithSharedConfigProfile(a.Profile),
			config.WithDefaultRegion("us-east-1"), // Route 53 is global, but the SDK needs a region.
			config.WithLogger(logging.Nop{}),      // The default logger would print replies unescaped.
		)
		if err != nil {
			return fmt.Errorf("loading the AWS configuration: %w", err)
		}
		a.client = &progressClient{Client: route53.NewFromConfig(cfg), notef: a.Notef, zones: map[string]bool{}}
	}
	a.Directory = live.NewDirectory().Connect(a.client, a.Options...)
	return nil
}

// ListAll makes the directory of all the account's zones.
func (a *Account) ListAll(ctx context.Context) error {
	err := a.Connect(ctx)
	if err == nil {
		a.Directory, err = live.ListZones(ctx, a.client, a.Options...)
	}
	return err
}

// Open opens the hosted zone with want's ID or, if it has none, with want's name and
// visibility. It also returns the zone's name, ID and visibility.
func (a *Account) Open(ctx context.Context, want changeset.Zone) (*live.Zone, changeset.Zone, error) {
	if a.client == nil {
		if err := a.lookUp(ctx, want); err != nil {
			return nil, want, err
		}
	}
	if want.ID == "" {
		want.ID = a.Directory.Zones()[0].ID
	}
	zone := a.Directory.Open(want.ID)
	snapshot, err := zone.ReadNames(ctx) // This makes no request if the directory has the zone.
	if err != nil {
		return nil, want, err
	}
	found := snapshot.Zone()
	foundName, _ := normalize.ParseName(found.Name)
	wantName, _ := normalize.ParseName(want.Name) // An invalid name equals no zone's.
	if want.Name != "" && wantName != foundName {
		return nil, want, fmt.Errorf("the hosted zone %s is for %s, not %s", found.ID, found.Name, want.Name)
	}
	return zone, found, nil
}

// KnowsVisibility reports whether Open has learnt if its zone is public or private. Under the
// least permissions it cannot.
func (a *Account) KnowsVisibility() bool { return a.Directory.Zones()[0].Name != "" }

// Read opens a zone as Open does, and reads all of it.
func (a *Account) Read(ctx context.Context, want changeset.Zone) (*live.Snapshot, error) {
	zone, _, err := a.Open(ctx, want)
	if err != nil {
		return nil, err
	}
	return zone.Read(ctx)
}

// lookUp makes the directory of one zone, whose handle then reads the zone's protections only
// for a plan that has changes.
func (a *Account) lookUp(ctx context.Context, want changeset.Zone) error {
	err := a.Connect(ctx)
	switch {
	case err != nil:
	case want.ID == "":
		a.Directory, err = a.find(ctx, want)
	default:
		a.Directory, err = live.GetZone(ctx, a.client, want.ID, a.Options...)
	}
	return err
}

// find returns a directory of exactly one zone.
func (a *Account) find(ctx context.Context, want changeset.Zone) (live.Directory, error) {
	named, err := live.FindZones(ctx, a.client, want.Name, a.Options...)
	if err != nil {
		return named, fmt.Errorf("looking up -zone %s (-zone-id needs no lookup): %w", want.Name, err)
	}
	chosen := named.Where(func(z changeset.Zone) bool { return z.Private == want.Private })
	switch {
	case len(named.Zones()) == 0:
		return named, fmt.Errorf("the account has no hosted zone named %s", want.Name)
	case len(chosen.Zones()) == 0 && want.Private:
		return named, fmt.Errorf("the account has no private zone named %s, only a public one", want.Name)
	case len(chosen.Zones()) == 0:
		a.Notef("The account has %s only as a private zone.", want.Name)
		chosen = named
	}
	_, err = chosen.Find(want.Name)
	if errors.As(err, new(*live.AmbiguousError)) {
		return chosen, fmt.Errorf("%w; choose one with -zone-id", err)
	}
	return chosen, err
}

// A progressClient shows progress while a large zone, or many zones, are listed. It embeds
// the SDK's client to keep the optional calls that live.Client leaves out.
type progressClient struct {
	*route53.Client
	notef func(format string, args ...any)

	counting sync.Mutex
	sets     int
	zones    map[string]bool
}

func (c *progressClient) ListResourceRecordSets(ctx context.Context, in *route53.ListResourceRecordSetsInput, opts ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	const setsPerNote, zonesPerNote = 3000, 50
	out, err := c.Client.ListResourceRecordSets(ctx, in, opts...)
	if err != nil {
		return nil, err
	}
	c.counting.Lock()
	defer c.counting.Unlock()
	setsBefore, zonesBefore := c.sets, len(c.zones)
	c.sets += len(out.ResourceRecordSets)
	c.zones[*in.HostedZoneId] = true
	if c.sets/setsPerNote > setsBefore/setsPerNote {
		c.notef("Read %d record sets so far.", c.sets/setsPerNote*setsPerNote)
	}
	if len(c.zones)/zonesPerNote > zonesBefore/zonesPerNote {
		c.notef("Read %d zones so far.", len(c.zones))
	}
	return out, nil
}
