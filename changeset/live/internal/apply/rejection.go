package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/live/internal/read"
	"github.com/r53plan/r53plan/changeset/live/internal/service"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// This file finds out why Route 53 has rejected batches[next].

// isRejection reports whether Route 53 has rejected the batch, for no edit that is known yet.
func (r *Run) isRejection(err error) bool {
	return r.batches[r.next].status == NotApplied && !isStale(err) && kindOf(err).IsRejection()
}

// explain returns the error of a run that stops at a rejection. That is a [*StaleError] if
// someone else's edit is the cause, and otherwise it names the record sets where it can.
func (r *Run) explain(ctx context.Context, rejection error) error {
	b := r.batches[r.next]
	steps := b.steps()
	keys := keysOf(service.Blame(steps, rejection))
	if len(steps) == 1 {
		keys = []normalize.Key{steps[0].Key}
	}
	// A record set keeps changing and changing back, so a new plan may yet get through.
	if kindOf(rejection) == service.Conflict && r.origin == ownPlan {
		return &StaleError{Keys: keys, Err: rejection}
	}
	aliases := read.SkipAliasScan
	if service.BlamesAlias(rejection) {
		aliases = r.executor.options.Aliases
	}
	err := r.ruleOutEdits(ctx, b.plan, aliases, rejection)
	if isStale(err) {
		return err
	}
	if len(keys) > 0 {
		rejection = fmt.Errorf("Route 53 rejects %s: %w", listKeys(keys), rejection) //nolint:staticcheck // It starts with a name.
	}
	if err != nil {
		return errors.Join(rejection, err)
	}
	return rejection
}

// isolate tells the search of a rejection. It returns an error if the run cannot go on.
func (r *Run) isolate(ctx, graceCtx context.Context, rejection error) error {
	b := r.batches[r.next]
	units := b.plan.Units()
	culprits := service.Blame(b.steps(), rejection)
	if len(culprits) == 0 && len(units) > 1 {
		r.search.narrow(len(units))
		return nil
	}

	// A message that another record set has had too says nothing of an edit to this one.
	if !r.search.repeats(rejection) {
		// There may be many rejections, and none is worth a listing of the whole zone.
		err := r.ruleOutEdits(ctx, blamedPart(b.plan, units, culprits), read.SkipAliasScan, rejection)
		if isStale(err) {
			return err
		}
		if err != nil {
			return errors.Join(rejection, err)
		}
	}

	if len(culprits) > 0 {
		r.search.rejectNamed(culprits, len(units), rejection)
	} else {
		r.search.rejectUnit(units[0], rejection)
	}
	return r.stopIfHopeless(ctx, graceCtx, rejection)
}

// blamedPart returns the units of a batch that have culprits, if they can be judged without
// the others, and otherwise the whole batch.
func blamedPart(batch *plan.Plan, units []plan.Unit, culprits []service.Culprit) *plan.Plan {
	names := read.NamesOf(keysOf(culprits))
	blamed := slices.DeleteFunc(slices.Clone(units), func(u plan.Unit) bool { return !changesAny(u, names) })
	if len(blamed) == 0 || slices.ContainsFunc(blamed, func(u plan.Unit) bool { return !u.Free }) {
		return batch
	}
	return batch.OfUnits(blamed)
}

// ruleOutEdits returns a [*StaleError] if the zone has changed in a way that makes a
// rejected plan invalid: a record set has come into its way, or an alias's target has gone.
func (r *Run) ruleOutEdits(ctx context.Context, p *plan.Plan, aliases read.AliasScan, rejection error) error {
	if service.Code(rejection) != "InvalidChangeBatch" {
		return nil
	}
	s, err := r.executor.reader.Read(ctx, namesOf(p))
	if err != nil {
		return err
	}
	checked, err := checkOn(ctx, s, p, defaultConfig, aliases)
	if err != nil {
		return err
	}
	// Route 53 does not mind a CNAME or a host with no target, so that is never the cause.
	harmless := map[normalize.Key]bool{}
	for _, missing := range checked.Problems.Where(plan.IsMissingTarget) {
		harmless[missing.Key] = true
	}
	keys := slices.DeleteFunc(checked.Stale, func(key normalize.Key) bool { return harmless[key] })
	if len(keys) > 0 {
		return &StaleError{Keys: keys, Err: rejection}
	}
	return nil
}

// stopIfHopeless returns an error if Route 53 seems to reject every write, whatever its name.
func (r *Run) stopIfHopeless(ctx, graceCtx context.Context, rejection error) error {
	if r.search.strikes >= maxStrikes && r.lastSent() == nil {
		return fmt.Errorf("no write seems to be permitted, as Route 53 has rejected each of %d names by itself, and accepted none: %w", r.search.strikes, rejection)
	}
	if !r.search.shouldProbe() {
		return nil
	}
	return r.probe(ctx, graceCtx, rejection)
}

// probe returns an error if writes are no longer permitted at all. It sends an applied unit
// again, unless someone has edited it since. That changes nothing: Route 53 rejects it as
// applied already, or an UPSERT writes what is there. With no such unit, the result of an
// earlier run's probe stands.
func (r *Run) probe(ctx, graceCtx context.Context, rejection error) error {
	accepted := r.lastSent()
	if accepted == nil && r.executor.blocked.Load() {
		return fmt.Errorf("every write is still rejected, as in an earlier call: %w", rejection)
	}
	if accepted == nil {
		return nil
	}
	r.search.doubt = nil
	unit := accepted.plan.OfUnits(accepted.plan.Units()[:1])
	compare := func(bool) error {
		seen, err := r.executor.reader.Read(graceCtx, namesOf(unit))
		if err == nil && len(unit.Compare(seen.Listing()).Changes) > 0 {
			err = errChanged
		}
		return held(err)
	}
	err := r.executor.api.Send(ctx, graceCtx, unit.Batches()[0], service.Hooks{Before: compare, BeforeRetry: compare}).Err
	switch kind := kindOf(err); {
	case err == nil, kind == service.Conflict, errors.Is(err, errChanged):
		return nil
	case kind.IsRejection():
		r.executor.blocked.Store(true)
		return fmt.Errorf("every write is now rejected, even one that Route 53 accepted earlier in this call: %w", rejection)
	}
	return errors.Join(rejection, err)
}

// lastSent returns the last batch that the run has sent and is known to be applied, or nil.
func (r *Run) lastSent() *batch {
	for _, b := range slices.Backward(r.batches) {
		if b.sent && b.status == Applied {
			return b
		}
	}
	return nil
}

// withUpsertHint adds advice to the denial of a request that writes a record set with an
// action that the caller did not choose.
func (r *Run) withUpsertHint(request types.ChangeBatch, err error) error {
	if kindOf(err) != service.Denied {
		return err
	}
	for sent := range actionsOf(request.Changes) {
		if sent.action == types.ChangeActionCreate && !r.wasGiven(sent) {
			return &deniedError{err}
		}
	}
	return err
}

// wasGiven reports whether the caller has asked for an action itself.
func (r *Run) wasGiven(action keyAction) bool {
	if r.givenActions == nil {
		r.givenActions = actionsOf(r.job.Given)
	}
	return r.givenActions[action]
}

// A keyAction is what a change does, without its values.
type keyAction struct {
	key    normalize.Key
	action types.ChangeAction
}

func actionsOf(changes []types.Change) map[keyAction]bool {
	actions := make(map[keyAction]bool, len(changes))
	for _, change := range changes {
		key, _ := normalize.KeyOf(rrset.Get(change.ResourceRecordSet)) // The planner reports an invalid one.
		actions[keyAction{key, change.Action}] = true
	}
	return actions
}

func changesAny(unit plan.Unit, names read.Names) bool {
	return slices.ContainsFunc(unit.Keys, func(key normalize.Key) bool { return names[key.Name] })
}

func keysOf(culprits []service.Culprit) []normalize.Key {
	keys := make([]normalize.Key, len(culprits))
	for i, c := range culprits {
		keys[i] = c.Key
	}
	return keys
}
