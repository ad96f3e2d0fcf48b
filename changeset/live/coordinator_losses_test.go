package live_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live"
	"github.com/r53plan/r53plan/changeset/route53test"
	zt "github.com/r53plan/r53plan/internal/zonetest"
	"github.com/r53plan/r53plan/normalize/rule"
)

var (
	www          = zt.A("www", 1)
	wwwElsewhere = zt.CNAME("www", "example.net.")
)

func (c crew) preview(r resource) error {
	var drafts []changeset.Draft
	for _, set := range r.after {
		drafts = append(drafts, changeset.Draft{Set: set})
	}
	_, err := c.Zone(zt.ID).Preview(c.t.Context(), live.Owned(keysOf(r.before...)...), drafts, changeset.ExpectOthers())
	return err
}

// holdBack submits an edit, and returns once a round has found that it must wait for a successor.
func (c crew) holdBack(r resource) <-chan error {
	c.t.Helper()
	done := c.submit(c.t.Context(), r)
	c.eventually("the edit is held back", func() bool { return c.HeldBack(zt.ID) > 0 })
	return done
}

func TestFailedSuccessorKeepsTheOldSet(t *testing.T) {
	for why, c := range map[string]struct {
		next   zt.Set
		reject func(fixture)
	}{
		"denied":      {wwwElsewhere, func(f fixture) { f.deny("www") }},
		"same key":    {zt.A("www", 2), func(f fixture) { f.deny("www") }},
		"named":       {primary, func(f fixture) { f.RemoveHealthCheck(zt.HealthCheck) }},
		"invalid":     {zt.Plain("www", "A", "x"), func(fixture) {}},
		"blocked":     {zt.Alias("www", "A", "missing"), func(fixture) {}},
		"beside it":   {zt.Plain("www", "AAAA", "x"), func(fixture) {}},
		"unreachable": {wwwElsewhere, func(f fixture) { f.onChange(func(int) route53test.Fault { return route53test.InternalError }) }},
	} {
		t.Run(why, func(t *testing.T) {
			crew := serve(t, www).coordinate(live.Patience(0))
			c.reject(crew.fixture)
			errs := crew.together(destroys(www), creates(zt.A("other", 1)), creates(c.next))
			if errs[0] == nil || errs[2] == nil || errs[1] != nil && why != "unreachable" {
				t.Fatal(errs)
			}
			if !slices.Contains(keysOf(crew.Sets(zt.ID)...), zt.Key(www)) {
				t.Error("www is lost")
			}
		})
	}
}

func TestGivingUpAfterAFailureFails(t *testing.T) {
	invalid := creates(zt.Plain("www", "CNAME", "a..b"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for why, fail := range map[string]func(crew) error{
		"edit":      func(c crew) error { return <-c.submit(t.Context(), invalid) },
		"cancelled": func(c crew) error { return <-c.submit(cancelled, creates(wwwElsewhere)) },
		"preview":   func(c crew) error { return c.preview(invalid) },
		"patch": func(c crew) error {
			c.ok(c.preview(creates(wwwElsewhere)))
			return errOf(c.Zone(zt.ID).Patch(t.Context(), zt.Creates(wwwElsewhere)))
		},
		"sync": func(c crew) error {
			c.ok(c.preview(creates(wwwElsewhere)))
			return errOf(c.Zone(zt.ID).Sync(t.Context(), live.Owned(), listOf(wwwElsewhere)))
		},
	} {
		t.Run(why, func(t *testing.T) {
			c := serve(t, www, zt.A("other", 1)).coordinate()
			if fail(c) == nil {
				t.Fatal("no failure")
			}
			for _, giver := range []resource{destroys(www), updates(www, zt.A("moved", 1))} {
				err := <-c.submit(t.Context(), giver)
				c.problem(err, rule.NameWanted)
				c.mentions(err, "www.example.com. A", "another edit wanted this name", "apply again")
			}
			c.ok(<-c.submit(t.Context(), destroys(zt.A("other", 1))))
			c.holds(www)
			c.onlyFails(c.together(destroys(www), creates(wwwElsewhere)))
			c.ok(<-c.submit(t.Context(), destroys(wwwElsewhere)))
		})
	}
}

func TestFailureIsForgotten(t *testing.T) {
	c := serve(t, www).coordinate(live.Patience(50 * time.Millisecond))
	c.problem(<-c.submit(t.Context(), creates(zt.Plain("www", "AAAA", "x"))), rule.TypeAAAA)
	c.eventually("www may go", func() bool { return <-c.submit(t.Context(), destroys(www)) == nil })

	// A resource's own failed update never holds up its removal.
	c = serve(t, www).coordinate()
	c.problem(<-c.submit(t.Context(), updates(www, zt.Plain("www", "AAAA", "x"))), rule.TypeAAAA)
	c.ok(<-c.submit(t.Context(), destroys(www)))
}

func TestLastRecordSetWaitsForItsSuccessor(t *testing.T) {
	for why, c := range map[string]struct {
		brief     time.Duration
		announced bool
	}{"briefly": {brief: time.Hour}, "announced": {announced: true}} {
		t.Run(why, func(t *testing.T) {
			crew := serve(t, padded(blue, green)...).coordinate(live.BriefWait(c.brief))
			if c.announced {
				crew.ok(crew.preview(creates(simple)))
			}
			crew.ok(<-crew.submit(t.Context(), destroys(blue)))
			last := crew.holdBack(destroys(green))
			crew.ok(errors.Join(<-crew.submit(t.Context(), creates(simple)), <-last))
			crew.holds(padded(simple)...)
			crew.made(opChange, 2)
			crew.madeAtMost(opList, 6) // no alias scan
		})
	}
}

func TestWaitForASuccessorEnds(t *testing.T) {
	c := serve(t, www, zt.Alias("alias", "A", "www")).coordinate(live.Patience(20*time.Millisecond), live.BriefWait(time.Hour))
	c.ok(c.preview(creates(wwwElsewhere)))
	c.onlyFails(c.together(destroys(www), destroys(zt.Alias("alias", "A", "www"))))
	c.holds()
}

func TestSuccessorThatComesLateStillStopsTheBatch(t *testing.T) {
	var c crew
	var successor <-chan error
	arrive := sync.OnceFunc(func() {
		successor = c.submit(t.Context(), creates(wwwElsewhere))
		c.awaitQueued(2)
	})
	c = serve(t, www).coordinate(live.Pace(limiterFunc(func(changes int) {
		if changes > 0 {
			arrive()
		}
	})))
	c.ok(<-c.submit(t.Context(), destroys(www)))
	c.ok(<-successor)
	c.made(opChange, 1)
}

func TestBusyCoordinatorForgetsAFailedMove(t *testing.T) {
	mine, second, theirs, unrelated := zt.A("mine", 1), zt.A("second", 1), zt.A("theirs", 2), zt.A("unrelated", 3)
	for why, busywork := range map[string]func(i int) resource{
		"with other edits":                     func(i int) resource { return creates(zt.A(fmt.Sprint("n", i), 1)) },
		"with retries of the move":             func(int) resource { return updates(mine, zt.A("theirs", 1)) },
		"with retries of two moves to one key": func(i int) resource { return updates(listOf(mine, second)[i%2], zt.A("theirs", 1)) },
	} {
		t.Run(why, func(t *testing.T) {
			c := serve(t, mine, second, theirs, unrelated).coordinate(live.Patience(50 * time.Millisecond))
			errs := c.together(updates(mine, zt.A("theirs", 1)), destroys(unrelated))
			c.problem(errs[0], rule.NotOwned)
			c.problem(errs[1], rule.NameWanted)
			i := 0
			c.eventually("the unrelated record set may go", func() bool {
				i++
				return c.together(busywork(i), destroys(unrelated))[1] == nil
			})
		})
	}
}

// Terraform runs ten resources at a time, in any order, when items leave a count list.
func TestShiftedListLosesNothing(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			size := []int{25, 8}[seed%2]
			sets := zt.Hosts("n%02d", size, 1)
			c := serve(t, sets...).coordinate(live.Gather(5*time.Millisecond), live.Patience(400*time.Millisecond), live.BriefWait(400*time.Millisecond))
			c.SetLatency(5 * time.Millisecond)
			slots := make(chan struct{}, 10)
			var resources sync.WaitGroup
			errs := make([]error, size)
			for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(size) {
				slots <- struct{}{}
				resources.Go(func() {
					r := resource{sets[i : i+1], sets[i+1 : min(i+2, size)]}
					errs[i] = errors.Join(c.preview(r), <-c.submit(t.Context(), r))
					<-slots
				})
			}
			resources.Wait()
			if errors.Join(errs...) == nil {
				c.holds(sets[1:]...)
			} else {
				c.holds(sets...)
			}
		})
	}
}

func TestUnsentEditIsNotUncertain(t *testing.T) {
	c := serve(t).coordinate(live.Grace(0), live.Gather(time.Hour))
	for range 50 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		err := <-c.submit(ctx, creates(www))
		cancel()
		if c.is(err, context.DeadlineExceeded); errors.Is(err, live.ErrUncertain) {
			t.Fatal(err)
		}
	}
}

func TestEverySuccessorCounts(t *testing.T) {
	note := zt.Plain("www", "TXT", `"x"`)
	c := serve(t, wwwElsewhere).coordinate()
	c.ok(c.preview(creates(www)))
	first := c.holdBack(updates(wwwElsewhere, note))
	c.ok(errors.Join(<-c.submit(t.Context(), creates(www)), <-first))
	c.made(opChange, 1)

	// A record set of another type does not make up for the one that failed.
	c = serve(t, www).coordinate()
	c.problem(<-c.submit(t.Context(), creates(zt.Weighted(zt.Plain("www", "A", "x"), "a", 1))), rule.TypeA)
	c.ok(<-c.submit(t.Context(), creates(note)))
	c.problem(<-c.submit(t.Context(), destroys(www)), rule.NameWanted)
}
