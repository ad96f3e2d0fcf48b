package main

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/smithy-go/logging"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
)

// connect opens the hosted zone and learns its name. Nothing else loads the AWS
// configuration.
func connect(ctx context.Context, s *settings, c *console) (*live.Zone, changeset.Zone, error) {
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(s.profile),
		config.WithDefaultRegion("us-east-1"), // Route 53 is global, but the SDK needs a region
		config.WithLogger(logging.Nop{}),      // it would print replies unescaped
	)
	if err != nil {
		return nil, changeset.Zone{}, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	opts := []live.Option{live.WaitInSync(s.wait), live.Progress(func(done, total int) {
		if total > 1 {
			c.notef("Batch %d of %d is applied.", done, total)
		}
		if done == total && s.wait > 0 {
			c.notef("Waiting up to %v for INSYNC.", s.wait)
		}
	})}
	if s.noPace {
		opts = append(opts, live.Pace(live.Unlimited()))
	}
	zone := live.Open(&countingClient{Client: route53.NewFromConfig(cfg), console: c}, s.zoneID, opts...)
	snapshot, err := zone.ReadNames(ctx)
	if err != nil {
		return nil, changeset.Zone{}, err
	}
	if err := checkZone(snapshot.Zone(), changeset.Zone{Name: s.zone}); err != nil {
		return nil, changeset.Zone{}, fmt.Errorf("the hosted zone %s %w", s.zoneID, err)
	}
	return zone, snapshot.Zone(), nil
}

// A countingClient shows progress while a large zone is listed.
type countingClient struct {
	*route53.Client
	console *console
	listed  int
}

func (c *countingClient) ListResourceRecordSets(ctx context.Context, in *route53.ListResourceRecordSetsInput, opts ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	const every = 3000 // ten pages
	if in.StartRecordType == "" {
		c.listed = 0 // not a later page
	}
	out, err := c.Client.ListResourceRecordSets(ctx, in, opts...)
	if err != nil {
		return nil, err
	}
	before := c.listed
	if c.listed += len(out.ResourceRecordSets); c.listed/every > before/every {
		c.console.notef("Read %d record sets so far.", c.listed)
	}
	return out, nil
}
