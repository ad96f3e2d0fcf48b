// Package merge is the coordinator: it sends the edits of many callers in shared batches.
//
// A [Queue] holds one zone's edits, and has the only state that its callers share. Its
// worker runs rounds. A round reads the zone, combines the waiting edits into one Patch,
// and asks decide, a pure function, whether to send that plan or which edits wait or fail.
// docs/design.md has the states of an edit.
package merge

import (
	"context"
	"errors"
	"sync"
	"time"
)

// These errors are documented in package live.
var (
	ErrClosed    = errors.New("the coordinator is closed")
	ErrUncertain = errors.New("the edit may have been applied")
)

// Settings are the options of package live that concern the coordinator.
type Settings struct {
	Gather    time.Duration // How long edits collect before a round.
	Patience  time.Duration // How long an edit waits to be unblocked, or for an announced replacement.
	BriefWait time.Duration // How long it waits for a replacement that no preview has announced.
	Grace     time.Duration // How long a cancelled Submit waits for the outcome of its batch.
	Attempts  int           // An edit fails once it has made this many plans stale.

	WaitsForSync bool // An applied edit is not finished until it is INSYNC.
}

// A Group is what the queues of one coordinator share: their settings and their lifetime.
type Group struct {
	settings Settings
	ctx      context.Context // It ends at Close.
	stop     context.CancelFunc
	// running counts unfinished edits and goroutines. Only what it already counts may start
	// a goroutine, so none starts after Close.
	running sync.WaitGroup

	mu         sync.Mutex
	unfinished int       // The edits in all zones.
	lastBusy   time.Time // When one of them last finished.
	idleUntil  time.Time // The end of the last period without edits that lasted for Patience.
}

// NewGroup returns a group with no queues.
func NewGroup(settings Settings) *Group {
	g := &Group{settings: settings}
	g.ctx, g.stop = context.WithCancel(context.Background())
	return g
}

// enter counts a new edit, unless the group is closed. It returns the end of the last idle period.
func (g *Group) enter(now time.Time) (idleUntil time.Time, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return time.Time{}, ErrClosed
	}
	if g.unfinished == 0 && now.Sub(g.lastBusy) >= g.settings.Patience {
		g.idleUntil = now
	}
	g.unfinished++
	g.running.Add(1)
	return g.idleUntil, nil
}

// leave counts an edit as finished, with its error.
func (g *Group) leave(err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// Trying again and again to remove a wanted name must not keep its rejection alive.
	if asNameWanted(err) == nil {
		g.lastBusy = time.Now()
	}
	g.unfinished--
	g.running.Done()
}

// whileAwaited returns a context that ends at Close, or once all the edits are finished or cancelled.
func (g *Group) whileAwaited(edits []*edit) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(g.ctx)
	g.running.Go(func() {
		defer cancel()
		for _, e := range edits {
			select {
			case <-e.awaited.Done():
			case <-ctx.Done():
			}
		}
	})
	return ctx, cancel
}

// Close fails the edits that have not been sent, and waits for the outcome of the others.
func (g *Group) Close() {
	g.mu.Lock()
	g.stop()
	g.mu.Unlock()
	g.running.Wait()
}
