package endtoend

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

const (
	casesDir    = "../../changeset/testdata/cases"
	cleanupTime = time.Minute
)

// apexMatters has the types whose rules differ at the apex.
var apexMatters = []types.RRType{types.RRTypeNs, types.RRTypeSoa, types.RRTypeCname, types.RRTypeDs}

// A skipError says why a case cannot run on an endpoint.
type skipError string

func (e skipError) Error() string { return string(e) }

// A scratch is a hosted zone that cases may write to.
type scratch struct {
	client *route53.Client
	zone   *live.Zone
	about  changeset.Zone
	onAWS  bool
}

func openScratch(ctx context.Context, client *route53.Client, id string) (*scratch, error) {
	var pace live.Option
	onAWS := client.Options().BaseEndpoint == nil
	if !onAWS {
		pace = live.Pace(live.Unlimited())
	}
	zone := live.Open(client, id, pace)
	snapshot, err := zone.ReadNames(ctx)
	if err != nil {
		return nil, err
	}
	return &scratch{client, zone, snapshot.Zone(), onAWS}, nil
}

// A trial is a case moved under a subdomain of its own.
type trial struct {
	*scratch
	zt.Case
	top normalize.Name
}

func (s *scratch) trial(file string) (*trial, error) {
	top, err := normalize.ParseName("r53plan-" + rand.Text()[:12] + "." + s.about.Name)
	if err != nil {
		return nil, err
	}
	cases, err := zt.Cases(casesDir, strings.NewReplacer("example.com", top.Bare(), zt.ID, s.about.ID))
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(cases, func(c zt.Case) bool { return c.File == file })
	if i < 0 {
		return nil, fmt.Errorf("there is no case %s", file)
	}
	return &trial{s, cases[i], top}, nil
}

// keyOf gives an invalid name, as some cases have, a key that is inside nothing.
func keyOf(set zt.Set) normalize.Key {
	key, _ := normalize.KeyOf(set)
	return key
}

func (t *trial) inside(k normalize.Key) bool { return k.Name.In(t.top) }

func (t *trial) run(ctx context.Context) (err error) {
	for _, set := range slices.Concat(t.Current, t.Desired) {
		if set.TrafficPolicyInstanceId != nil {
			return skipError("a traffic policy's sets cannot be written directly")
		}
		if k := keyOf(set); k.Name == t.top && slices.Contains(apexMatters, k.Type) {
			return skipError("the case needs the zone's apex")
		}
	}
	defer func() {
		if failure := t.clean(ctx); failure != nil {
			// Not wrapped, so that a skip cannot hide it.
			err = fmt.Errorf("sets may be left under %s: %s", t.top, errors.Join(failure, err).Error())
		}
	}()
	if err := t.seed(ctx); err != nil {
		return fmt.Errorf("seeding: %w", err)
	}

	plan, err := t.plan(ctx)
	if _, refused := errors.AsType[changeset.Problems](err); refused && t.Expect == "reject" {
		for _, word := range t.Mentions {
			if !strings.Contains(strings.ToLower(err.Error()), word) {
				return fmt.Errorf("the error lacks %q: %w", word, err)
			}
		}
		return nil
	}
	switch {
	case err != nil:
		return err
	case t.Expect == "no-change" && plan.Len() == 0:
		return nil
	case t.Expect == "converge" && plan.Len() > 0:
		return t.converge(ctx, plan)
	}
	return fmt.Errorf("want %s, got:\n%v", t.Expect, plan)
}

// seed writes the case's current sets. Some cases list what can no longer be created, and
// are skipped if the endpoint and the planner agree on that.
func (t *trial) seed(ctx context.Context) error {
	err := t.send(ctx, types.ChangeActionCreate, t.Current)
	if _, refused := errors.AsType[*types.InvalidChangeBatch](err); refused {
		if _, why := changeset.Diff(t.about, nil, t.Current); why != nil {
			return skipError("the case's zone cannot be created: " + why.Error())
		}
	}
	return t.excuse(err, t.Current)
}

func (t *trial) plan(ctx context.Context) (*changeset.Plan, error) {
	snapshot, err := t.zone.Read(ctx)
	if err != nil {
		return nil, err
	}
	return snapshot.Plan(ctx, t.Desired, changeset.Manage(t.inside))
}

func (t *trial) converge(ctx context.Context, plan *changeset.Plan) error {
	// The planner is under test, so it is not trusted with the rest of the zone.
	for _, batch := range plan.Batches() {
		if err := t.confine(batch); err != nil {
			return err
		}
	}
	if _, err := t.zone.Apply(ctx, plan); err != nil {
		if t.onAWS { // a fake knows no resources, so its refusal is the planner's fault
			err = t.excuse(err, t.After)
		}
		return fmt.Errorf("applying: %w", err)
	}
	sets, err := t.list(ctx)
	if err != nil {
		return err
	}
	if diff := zt.Differences(sets, t.After); diff != nil {
		return errors.New(strings.Join(diff, "\n"))
	}
	again, err := t.plan(ctx)
	if err == nil && again.Len() > 0 {
		return fmt.Errorf("the second plan is not empty:\n%v", again)
	}
	return err
}

func (t *trial) confine(batch types.ChangeBatch) error {
	for _, c := range batch.Changes {
		if key := keyOf(*c.ResourceRecordSet); !t.inside(key) {
			return fmt.Errorf("%s is outside %s", key, t.top)
		}
	}
	return nil
}

func (t *trial) list(ctx context.Context) ([]zt.Set, error) {
	snapshot, err := t.zone.Read(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(snapshot.Sets(), func(s zt.Set) bool { return !t.inside(keyOf(s)) }), nil
}

// send goes round the planner, which would mend the spellings that a case is about.
func (t *trial) send(ctx context.Context, action types.ChangeAction, sets []zt.Set) error {
	if len(sets) == 0 {
		return nil
	}
	var plain, aliases []types.Change
	for _, set := range sets {
		if change := (types.Change{Action: action, ResourceRecordSet: &set}); set.AliasTarget == nil {
			plain = append(plain, change)
		} else {
			aliases = append(aliases, change)
		}
	}
	batch := types.ChangeBatch{Changes: slices.Concat(plain, aliases)}
	if action == types.ChangeActionDelete {
		slices.Reverse(batch.Changes)
	}
	if err := t.confine(batch); err != nil {
		return err
	}
	// A request cut short could commit after the cleanup has looked.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	_, err := t.client.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{HostedZoneId: &t.about.ID, ChangeBatch: &batch})
	return err
}

func (t *trial) clean(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	sets, err := t.list(ctx)
	if err != nil {
		return err
	}
	return t.send(ctx, types.ChangeActionDelete, sets)
}

// excuse turns a refusal into a skip if it blames one of the made-up health checks
// or AWS resources in sets.
func (t *trial) excuse(err error, sets []zt.Set) error {
	api, ok := errors.AsType[smithy.APIError](err)
	if !ok {
		return err
	}
	message := api.ErrorMessage()
	if invalid, ok := api.(*types.InvalidChangeBatch); ok {
		message += strings.Join(invalid.Messages, "; ")
	}
	for _, set := range sets {
		if id := set.HealthCheckId; id != nil && (api.ErrorCode() == "NoSuchHealthCheck" || *id != "" && strings.Contains(message, *id) && !strings.Contains(message, "delete")) {
			return skipError("the case's health check does not exist here: " + message)
		}
		if set.AliasTarget == nil || !strings.Contains(message, "Tried to create an alias") {
			continue
		}
		if target := keyOf(zt.Set{Name: set.AliasTarget.DNSName}); !t.inside(target) && strings.Contains(message, target.Name.Bare()) {
			return skipError("the case's alias target does not exist here: " + message)
		}
	}
	return err
}
