package main

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/r53plan/r53plan/changeset/live"
)

// A progress follows the batches of a plan. It is the zone's limiter, because the end of
// a batch's wait is the last moment at which it is certain not to have been sent.
type progress struct {
	live.Limiter
	console *console
	wait    time.Duration // for INSYNC

	done       int
	beforeSend func(batch int) error // its error holds the batch back
}

// start is called before each plan is applied.
func (p *progress) start(beforeSend func(batch int) error) { p.done, p.beforeSend = 0, beforeSend }

func (p *progress) Wait(ctx context.Context, changes int) error {
	if err := p.Limiter.Wait(ctx, changes); err != nil || changes == 0 {
		return err
	}
	return p.beforeSend(p.done)
}

func (p *progress) applied(done, total int) {
	p.done = done
	if total > 1 {
		p.console.notef("Batch %d of %d is applied.", done, total)
	}
	if done == total && p.wait > 0 {
		p.console.notef("Waiting up to %v for INSYNC.", p.wait)
	}
}

// A countingClient shows progress while a large zone is listed, by several requests at
// once. It embeds the SDK's client so as to keep the calls that live.Client leaves out.
type countingClient struct {
	*route53.Client
	console *console
	listed  atomic.Int64
}

func (c *countingClient) ListResourceRecordSets(ctx context.Context, in *route53.ListResourceRecordSetsInput, opts ...func(*route53.Options)) (*route53.ListResourceRecordSetsOutput, error) {
	const every = 3000 // ten pages
	if in.StartRecordName == nil {
		c.listed.Store(0) // a listing begins
	}
	out, err := c.Client.ListResourceRecordSets(ctx, in, opts...)
	if err != nil {
		return nil, err
	}
	page := int64(len(out.ResourceRecordSets))
	listed := c.listed.Add(page)
	if listed/every > (listed-page)/every {
		c.console.notef("Read %d record sets so far.", listed/every*every)
	}
	return out, nil
}
