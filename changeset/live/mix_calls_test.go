package live_test

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize"
)

// mixCalls each make a call, and note what it mentions and promises.
var mixCalls = map[string]func(*mix) (*live.Result, error){
	"Sync": (*mix).sync, "Patch": (*mix).patch, "Change": (*mix).change, "Edit": (*mix).edit,
	"Apply": (*mix).applySaved, "Submit together": (*mix).submitTogether, "Submit in turn": (*mix).submitInTurn,
}

func (m *mix) sync() (*live.Result, error) {
	held, desired := m.target([]int{1, 5}[m.r.IntN(2)])
	m.mention(held, desired)
	res, err := m.zone().Sync(m.ctx(), live.Owned(keysOf(held...)...), desired)
	// A filter is part of what a Sync asks for.
	removable := slices.DeleteFunc(slices.Clone(held), func(s zt.Set) bool { return m.keeps || m.filters(zt.Key(s)) })
	m.promise(removable, desired, res.Plan.Skipped(), err)

	now := mapOf(m.Sets(zt.ID))
	for _, set := range res.Held(held, desired) {
		key := zt.Key(set)
		theirs := m.before.at(key) == nil && now.at(key) != nil && !now.has(key, &set)
		if theirs && !m.mayHaveCreated(res, key) {
			m.t.Fatalf("Held claims %s after %v", key, err)
		}
	}
	return res, err
}

// mayHaveCreated reports whether a call could believe that it created a set.
func (m *mix) mayHaveCreated(res *live.Result, key normalize.Key) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.ContainsFunc(res.Plan.Steps(), func(s changeset.Step) bool {
		return s.Key == key && (res.Batches[s.Batch] == live.Applied || res.Batches[s.Batch] == live.Unknown && m.readFailed)
	})
}

// asConditions notes record sets as the conditions of DELETEs, and returns them.
// Now and then one is out of date.
func (m *mix) asConditions(held []zt.Set) []zt.Set {
	held = slices.Clone(held)
	for i := range held {
		if held[i].TTL != nil && m.oneIn(12) {
			held[i] = zt.TTL(held[i], 61)
		}
		m.conditions[zt.Key(held[i])] = held[i]
	}
	return held
}

func (m *mix) patch() (*live.Result, error) {
	held, desired := m.target(5)
	m.mention(held, desired)
	changes := slices.Concat(zt.Deletes(m.asConditions(held)...), zt.Creates(desired...))
	m.r.Shuffle(len(changes), func(i, j int) { changes[i], changes[j] = changes[j], changes[i] })
	res, err := m.zone().Patch(m.ctx(), changes)
	m.promise(held, desired, res.Plan.Skipped(), err)
	return res, err
}

func (m *mix) change() (*live.Result, error) {
	held, desired := m.target(3)
	m.mention(held, desired)
	res, err := m.zone().Change(m.ctx(), desired, keysOf(held...))
	m.promise(held, desired, res.Plan.Skipped(), err)
	return res, err
}

func (m *mix) edit() (*live.Result, error) {
	name := m.anyName()
	desired := m.shape(name)
	var held []zt.Set
	res, err := m.zone().Edit(m.ctx(), zt.Full(name), func(current []zt.Set) ([]zt.Set, error) {
		held = current
		m.mention(held, desired)
		return desired, nil
	})
	m.promise(held, desired, nil, err)
	return res, err
}

// applySaved applies a plan that was saved before someone made an alias.
func (m *mix) applySaved() (*live.Result, error) {
	held, desired := m.target(4)
	plan, err := changeset.Diff(changeset.Zone{Name: zt.Name, ID: zt.ID}, m.Sets(zt.ID), desired, changeset.Own(keysOf(held...)...), changeset.Limit(changeset.Limits{Elements: 4}))
	if err != nil {
		return nil, err
	}
	// Route 53 rejects an alias to a name with no address.
	if alias := zt.Alias("late", "A", m.anyName()); m.oneIn(3) && m.Change(zt.ID, batchOf(zt.Upserts(alias))) == nil {
		m.before[zt.Key(alias)] = alias
	}
	m.mention(held, desired)
	m.conditions = mapOf(held)
	res, err := m.zone().Apply(m.ctx(), m.saved(plan))
	m.promise(held, desired, nil, err)
	return res, err
}

// resources shares out a change among resources of one set, paired at random.
func (m *mix) resources() []resource {
	held, desired := m.target(3)
	m.mention(held, desired)
	held = m.asConditions(held)
	m.r.Shuffle(len(desired), func(i, j int) { desired[i], desired[j] = desired[j], desired[i] })
	var all []resource
	for len(held)+len(desired) > 0 {
		var r resource
		kind := m.r.IntN(3)
		if len(held) > 0 && kind != 0 {
			r.before, held = held[:1], held[1:]
		}
		if len(desired) > 0 && kind != 1 {
			r.after, desired = desired[:1], desired[1:]
		}
		if r.before != nil || r.after != nil {
			all = append(all, r)
		}
	}
	return all
}

// submit gives a resource's held set a relative name now and then.
func (m *mix) submit(ctx context.Context, c crew, r resource) <-chan error {
	if r.before != nil && r.after == nil && m.oneIn(25) {
		r.before = listOf(zt.With(r.before[0], func(s *zt.Set) { s.Name = new((*s.Name)[:2]) }))
	}
	return c.submit(ctx, r)
}

func (m *mix) crew(patience time.Duration) crew {
	c := live.NewCoordinator(m.client, unpaced(append(m.opts, live.Gather(0), live.Patience(patience), live.BriefWait(0)))...)
	return crew{m.fixture, c}
}

// submitTogether has all the edits in one round, and no patience.
func (m *mix) submitTogether() (*live.Result, error) {
	c, resources := m.crew(0), m.resources()
	defer c.Close()
	release := c.Hold(zt.ID)
	var outcomes []<-chan error
	for i, r := range resources {
		outcomes = append(outcomes, m.submit(m.ctx(), c, r))
		c.awaitQueued(i + 1)
	}
	release()
	return nil, m.collect(resources, outcomes)
}

// submitInTurn previews the edits, and submits them one by one. Patience never ends, so those
// that wait for each other at the end are cancelled.
func (m *mix) submitInTurn() (*live.Result, error) {
	c, resources := m.crew(time.Hour), m.resources()
	defer c.Close()
	ctx, cancel := context.WithCancel(m.ctx())
	defer cancel()
	for _, r := range resources {
		_ = c.preview(r) // the edit is submitted all the same
	}
	var outcomes []<-chan error
	for _, r := range resources {
		outcomes = append(outcomes, m.submit(ctx, c, r))
		time.Sleep(time.Duration(m.r.IntN(8)) * time.Millisecond)
	}
	for range 4 {
		time.Sleep(5 * time.Millisecond)
		c.eventually("no edit can go", func() bool { unfinished, blocked := c.Queued(zt.ID); return unfinished == blocked })
	}
	cancel()
	return nil, m.collect(resources, outcomes)
}

// collect notes what the edits promise: all or nothing, unless the outcome is uncertain.
func (m *mix) collect(resources []resource, outcomes []<-chan error) error {
	errs := make([]error, len(resources))
	for i, done := range outcomes {
		errs[i] = <-done
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	sent := slices.ContainsFunc(m.Requests()[m.firstRequest:], func(r route53test.Request) bool { return r.Operation == opChange })
	if err := errors.Join(errs...); !sent && errors.Is(err, live.ErrUncertain) {
		m.t.Fatalf("nothing was sent: %v", err)
	}
	clear(m.may)
	for i, r := range resources {
		m.promise(r.before, r.after, nil, errs[i])
		if errs[i] == nil || errors.Is(errs[i], live.ErrNotInSync) || errors.Is(errs[i], live.ErrUncertain) {
			m.mention(r.before, r.after)
		}
	}
	for i, r := range resources {
		if errors.Is(errs[i], live.ErrUncertain) && r.after != nil {
			delete(m.asked, zt.Key(r.after[0]))
		}
	}
	return errors.Join(errs...)
}
