package endtoend

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

func TestScratchZone(t *testing.T) {
	id := os.Getenv("R53PLAN_SCRATCH_ZONE_ID")
	if id == "" {
		t.Skip("set R53PLAN_SCRATCH_ZONE_ID to a hosted zone that this test may write to")
	}
	// Ctrl-C and the test's timeout must both leave time to clean up.
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if deadline, ok := t.Deadline(); ok {
		ctx, stop = context.WithDeadline(ctx, deadline.Add(-cleanupTime/2))
		defer stop()
	}
	cfg, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"), config.WithRetryMaxAttempts(8))
	must(t, err)
	s, err := openScratch(ctx, route53.NewFromConfig(cfg), id)
	must(t, err)
	cases, err := zt.Cases(casesDir, strings.NewReplacer())
	must(t, err)
	for _, c := range cases {
		must(t, ctx.Err())
		t.Run(c.File, func(t *testing.T) {
			trial, err := s.trial(c.File)
			must(t, err)
			err = trial.run(ctx)
			if _, skip := errors.AsType[skipError](err); skip {
				t.Skip(err)
			}
			if err != nil {
				t.Errorf("%s\n%v", c.About, err)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fakeTrial returns a case in a fake zone that holds a record of someone else's.
func fakeTrial(t *testing.T, file string) (*route53test.Server, *trial) {
	t.Helper()
	server := route53test.Start(t)
	id, err := server.CreateZone("scratch.example", zt.A("www.scratch.example.", 1))
	must(t, err)
	s, err := openScratch(t.Context(), server.Client(), id)
	must(t, err)
	trial, err := s.trial(file)
	must(t, err)
	return server, trial
}

func TestTrialLeavesTheZoneAsItWas(t *testing.T) {
	for _, outcome := range []string{"passed", "refused", "interrupted"} {
		t.Run(outcome, func(t *testing.T) {
			server, trial := fakeTrial(t, "alias-and-target-trade-places")
			before := server.Sets(trial.about.ID)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			batches := 0
			server.Inject(func(r route53test.Request) route53test.Fault {
				if r.Operation != route53test.OpChangeResourceRecordSets {
					return route53test.NoFault
				}
				if batches++; outcome == "interrupted" {
					cancel()
				} else if outcome == "refused" && batches == 2 {
					return route53test.AccessDenied
				}
				return route53test.NoFault
			})
			if err := trial.run(ctx); (err == nil) != (outcome == "passed") {
				t.Errorf("got error %v", err)
			}
			if diff := zt.Differences(server.Sets(trial.about.ID), before); diff != nil {
				t.Error(diff)
			}
		})
	}
}

func TestTrialStaysUnderItsSubdomain(t *testing.T) {
	_, trial := fakeTrial(t, "repeated-value")
	err := trial.send(t.Context(), types.ChangeActionCreate, []zt.Set{zt.A("new.scratch.example.", 1)})
	if err == nil || !strings.Contains(err.Error(), "is outside") {
		t.Errorf("got error %v", err)
	}
}

func TestOnlyMissingResourcesAreExcused(t *testing.T) {
	_, trial := fakeTrial(t, "repeated-value")
	inner := "b." + trial.top.String()
	sets := []zt.Set{zt.Alias("a", "A", zt.Balancer), zt.Alias("b", "A", inner), zt.Failover(zt.A("c", 1), "one", "PRIMARY")}
	refusal := func(message string) error { return &types.InvalidChangeBatch{Messages: []string{message}} }
	for err, want := range map[error]bool{
		&types.NoSuchHealthCheck{}: true,
		refusal("Tried to create an alias that targets " + zt.Balancer + ", but that target was not found"): true,
		refusal("Tried to create an alias that targets " + inner + ", but that target was not found"):       false,
		refusal("Tried to delete resource record set but it was not found"):                                 false,
		context.Canceled: false,
	} {
		if _, got := errors.AsType[skipError](trial.excuse(err, sets)); got != want {
			t.Errorf("%#v: skipped %v, want %v", err, got, want)
		}
	}
}
