package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/smithy-go/logging"
	"golang.org/x/time/rate"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/normalize"
)

// An account is the service, as the command line reaches it.
type account struct {
	client  *countingClient
	limiter live.Limiter // the rates are per account
}

// A connection is an open hosted zone.
type connection struct {
	*live.Zone
	details  changeset.Zone
	shownID  string // in what is printed
	progress *progress
}

// connect opens the hosted zone that the command line names.
func connect(ctx context.Context, s *settings, c *console) (*connection, error) {
	a, err := loadAccount(ctx, s, c)
	if err != nil {
		return nil, err
	}
	return a.open(ctx, s.zoneID, s, c)
}

// loadAccount is all that loads the AWS configuration.
func loadAccount(ctx context.Context, s *settings, c *console) (account, error) {
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(s.profile),
		config.WithDefaultRegion("us-east-1"), // Route 53 is global, but the SDK needs a region
		config.WithLogger(logging.Nop{}),      // it would print replies unescaped
	)
	if err != nil {
		return account{}, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	a := account{&countingClient{Client: route53.NewFromConfig(cfg), console: c}, live.NewLimiter()}
	if s.noPace {
		a.limiter = live.Unlimited()
	}
	return a, nil
}

// open opens a hosted zone and learns its name. With no ID, it is the one that -zone names.
func (a account) open(ctx context.Context, id string, s *settings, c *console) (*connection, error) {
	progress := &progress{Limiter: a.limiter, console: c, wait: s.wait}
	opts := liveOptions(s, c, progress)
	var err error
	if id == "" {
		id, err = findZone(ctx, a.client, s, c, opts)
	}
	if err != nil {
		return nil, err
	}
	zone := live.Open(a.client, id, opts...)
	snapshot, err := zone.ReadNames(ctx)
	if err != nil {
		return nil, err
	}
	if err := checkZone(snapshot.Zone(), changeset.Zone{Name: s.zone}); err != nil {
		return nil, fmt.Errorf("the hosted zone %s %w", id, err)
	}
	return &connection{zone, snapshot.Zone(), snapshot.Zone().ID, progress}, nil
}

func liveOptions(s *settings, c *console, progress *progress) []live.Option {
	occasionally := &rate.Sometimes{First: 1, Interval: 10 * time.Second}
	opts := []live.Option{
		live.PlanWith(s.options.values()...),
		live.WaitInSync(s.wait),
		live.Pace(progress),
		live.Progress(progress.applied),
		live.Throttled(func(time.Duration) {
			occasionally.Do(func() { c.notef("Route 53 is throttling this account. Waiting, for up to two minutes a request.") })
		}),
	}
	if s.options.has("upsert") {
		opts = append(opts, live.AllowUnguarded())
	}
	return opts
}

// findZone returns the ID of the hosted zone that has exactly the name of -zone.
func findZone(ctx context.Context, client route53.ListHostedZonesAPIClient, s *settings, c *console, opts []live.Option) (string, error) {
	name, err := normalize.ParseName(s.zone)
	if err != nil {
		return "", fmt.Errorf("-zone: %w", err)
	}
	all, err := live.ListZones(ctx, client, opts...)
	if err != nil {
		return "", fmt.Errorf("looking for the zone %s, which -zone-id would make needless: %w", name, err)
	}
	named := all.Where(func(z changeset.Zone) bool { return sameName(z.Name, s.zone) })
	chosen := named.Where(func(z changeset.Zone) bool { return z.Private == s.private })
	switch {
	case len(named.Zones()) == 0:
		return "", fmt.Errorf("the account has no hosted zone named %s", name)
	case len(chosen.Zones()) == 0 && s.private:
		return "", fmt.Errorf("the account has no private zone named %s, only a public one", name)
	case len(chosen.Zones()) == 0:
		c.notef("The account has %s only as a private zone.", name)
		chosen = named
	}
	zone, err := chosen.Find(s.zone)
	if ambiguous, ok := errors.AsType[*live.AmbiguousError](err); ok {
		return "", fmt.Errorf("%w; choose one with -zone-id", ambiguous)
	}
	return zone.ID, err
}

// checkZone refuses a zone other than the one meant. What either lacks is not compared.
func checkZone(got, want changeset.Zone) error {
	gotID, wantID := normalize.ZoneID(got.ID), normalize.ZoneID(want.ID)
	switch {
	case gotID != "" && wantID != "" && gotID != wantID:
		return fmt.Errorf("is for the hosted zone %s, not %s", gotID, wantID)
	case got.Name != "" && want.Name != "" && !sameName(got.Name, want.Name):
		return fmt.Errorf("is for %s, not %s", got.Name, want.Name)
	}
	return nil
}

func sameName(a, b string) bool {
	x, errA := normalize.ParseName(a)
	y, errB := normalize.ParseName(b)
	return errA == nil && errB == nil && x == y
}

// readZone connects, and lists the whole zone.
func readZone(ctx context.Context, s *settings, c *console) (*live.Snapshot, error) {
	zone, err := connect(ctx, s, c)
	if err != nil {
		return nil, err
	}
	return zone.Read(ctx)
}
