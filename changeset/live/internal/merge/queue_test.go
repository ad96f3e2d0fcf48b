package merge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/r53plan/r53plan/changeset"
	"github.com/r53plan/r53plan/changeset/live/internal/apply"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// submitted returns a queue that runs no round, with one edit in it, and that edit's error.
func submitted(ctx context.Context, t *testing.T, settings Settings) (*Queue, []*edit, <-chan error) {
	g := NewGroup(settings)
	t.Cleanup(g.Close)
	q := g.NewQueue(Zone{})
	q.Pause()
	outcome := make(chan error, 1)
	go func() {
		_, err := q.Submit(ctx, nil, sets{www})
		outcome <- err
	}()
	synctest.Wait()
	q.mu.Lock()
	defer q.mu.Unlock()
	return q, q.arrivals, outcome
}

func TestCancellingAtEachStage(t *testing.T) {
	for why, c := range map[string]struct {
		waitsForSync bool
		afterCancel  func(q *Queue, edits []*edit)
		want, not    error
	}{
		"its batch is applied":     {afterCancel: func(q *Queue, edits []*edit) { q.settle(edits, applied) }},
		"and INSYNC is not seen":   {waitsForSync: true, afterCancel: func(q *Queue, edits []*edit) { q.settle(edits, applied) }, want: apply.ErrNotInSync, not: ErrUncertain},
		"its batch is not applied": {afterCancel: func(q *Queue, edits []*edit) { q.settle(edits, waiting) }, want: context.Canceled, not: ErrUncertain},
		"no reply comes in time": {afterCancel: func(q *Queue, edits []*edit) {
			time.Sleep(2 * time.Second)
			q.settle(edits, applied)
		}, want: ErrUncertain},
	} {
		t.Run(why, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithCancel(t.Context())
				q, edits, outcome := submitted(ctx, t, Settings{Grace: time.Second, WaitsForSync: c.waitsForSync})
				if claimed := q.claim(edits, situation{}); !claimed {
					t.Fatal("the edit cannot be claimed")
				}
				cancel()
				synctest.Wait()
				c.afterCancel(q, edits)
				if err := <-outcome; !errors.Is(err, c.want) || c.not != nil && errors.Is(err, c.not) {
					t.Errorf("got %v, want %v", err, c.want)
				}
				if claimed := q.claim(edits, situation{}); claimed {
					t.Error("a finished edit can be claimed")
				}
			})
		})
	}
}

func TestFinishedEditsAreForgottenWhileAnotherWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, first, _ := submitted(t.Context(), t, settings)
		for range 100 {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			_, err := q.Submit(ctx, nil, sets{other})
			cancel()
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Fatal(err)
			}
		}
		time.Sleep(time.Second)
		q.mu.Lock()
		defer q.mu.Unlock()
		if !slices.Equal(q.arrivals, first) || len(q.tickets) != 1 {
			t.Errorf("%d edits and %d tickets are kept", len(q.arrivals), len(q.tickets))
		}
	})
}

func TestPreviewsThatAreNeverSubmittedAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewGroup(settings).NewQueue(Zone{})
		for i := range 1000 {
			q.Announce([]changeset.Draft{{Set: zt.A(fmt.Sprint("n", i), 1)}}, nil)(nil)
			time.Sleep(time.Second)
		}
		if n := len(q.demand.announced); n < 60 || n > 91 {
			t.Errorf("%d previews are kept, at one a second and a patience of 30", n)
		}
	})
}

func TestLongSyncStillCountsAsTheAnnouncedSuccessor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := NewGroup(settings).NewQueue(Zone{})
		q.Announce([]changeset.Draft{{Set: www}}, nil)(nil)
		done := q.Watch(sets{www, other})
		time.Sleep(10 * time.Minute)
		q.Announce(nil, nil)(nil)
		done(nil, errTest)
		if len(q.demand.failed) != 1 || q.demand.failed[zt.Key(www).Name] == nil {
			t.Errorf("the failures are %v", q.demand.failed)
		}
	})
}
