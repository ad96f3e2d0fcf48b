package live

import (
	"cmp"
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/internal/option"
	"github.com/r53plan/r53plan/changeset/internal/pipeline"
	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/normalize"
)

// A call describes one use of a method that reads, plans and sends.
type call struct {
	// job lacks Plan and Isolate, which [Zone.run] derives from the fields below.
	job apply.Job
	// scope has the only names that the plans may change, or is nil if they need no such limit.
	scope read.Names
	cfg   option.Config
	plan  func(ctx context.Context, s *Snapshot, cfg option.Config, sending pipeline.Sending) (*changeset.Plan, error)
	// written has what the call may write, if that is known beforehand.
	written []types.ResourceRecordSet
	// attempts replaces the usual default, unless it is zero.
	attempts int
}

// reading returns a job's Read.
func (z *Zone) reading(names read.Names, intent read.Intent) func(context.Context) (*read.Snapshot, error) {
	return func(ctx context.Context) (*read.Snapshot, error) { return z.reader.ReadToWrite(ctx, names, intent) }
}

// mayListZone guesses whether removing keys will stop a name from resolving, and so take a listing.
func (z *Zone) mayListZone(removed []normalize.Key, written read.Names) bool {
	emptiesName := func(key normalize.Key) bool {
		return key.SetID == "" && !written[key.Name] && !zone.IsChallenge(key.Name)
	}
	return z.config.sending.Aliases == read.ScanAliases && slices.ContainsFunc(removed, emptiesName)
}

// run makes a call, and waits for INSYNC if that was asked for.
func (z *Zone) run(ctx context.Context, c call) (*Result, error) {
	run := z.executor.Start()
	err := z.planAndSend(ctx, run, c)
	if err == nil {
		err = run.Wait(ctx)
	}
	return resultOf(run), publish(err)
}

// planAndSend starts again from the read whenever a plan turns out stale.
func (z *Zone) planAndSend(ctx context.Context, run *apply.Run, c call) error {
	if z.config.err != nil {
		return z.config.err
	}
	job := c.job
	job.Isolate = c.cfg.SkipInvalid
	job.Plan = func(ctx context.Context, s *read.Snapshot, sofar apply.Feedback) (*plan.Plan, error) {
		cfg := c.cfg.Clone()
		if cfg.ByKeys { // What an earlier plan has created is the caller's too.
			cfg.Keys = append(cfg.Keys, sofar.Created...)
		}
		p, err := c.plan(ctx, &Snapshot{z: z, read: s, scope: c.scope}, cfg, sofar.Sending())
		return (*plan.Plan)(p), err
	}

	done := z.queue.Watch(c.written)
	attempts := cmp.Or(z.config.attempts, c.attempts, apply.DefaultAttempts)
	err := apply.RetryOn[*apply.StaleError](ctx, attempts, func() error { return run.Attempt(ctx, job) })
	if z.queue != nil {
		done(resultOf(run).Held(nil, c.written), err)
	}
	return err
}
