package route53test

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/aws/smithy-go"
)

const recentChanges = 1000

// A changeLog numbers the changes from 1, and has the details of the recent ones.
type changeLog struct {
	last   int
	recent [recentChanges]changeInfo // indexed by number, modulo its length
}

func changeID(n int) string { return fmt.Sprintf("C%020d", n) }

// add records a pending change and returns a copy.
func (l *changeLog) add(comment *string) *changeInfo {
	l.last++
	info := changeInfo{
		ID:          "/change/" + changeID(l.last),
		Status:      types.ChangeStatusPending,
		SubmittedAt: time.Now().UTC().Truncate(time.Millisecond),
		Comment:     comment,
	}
	l.recent[l.last%recentChanges] = info
	return &info
}

// getChange answers PENDING once and then INSYNC. That makes a caller go round
// its loop, without the test depending on a clock.
func (s *Server) getChange(c *call) (reply, smithy.APIError) {
	id := c.PathValue("change")
	n, err := strconv.Atoi(strings.TrimPrefix(id, "C"))
	if err != nil || id != changeID(n) || n < 1 || n > s.changes.last {
		return reply{}, apiError("NoSuchChange", "Could not find resource with ID: "+id)
	}
	info := &s.changes.recent[n%recentChanges]
	if n <= s.changes.last-recentChanges {
		// The details of so old a change are gone, so it gets the time of a later one.
		return reply{ChangeInfo: &changeInfo{ID: "/change/" + id, Status: types.ChangeStatusInsync, SubmittedAt: info.SubmittedAt}}, nil
	}
	doc := reply{ChangeInfo: new(*info)}
	info.Status = types.ChangeStatusInsync
	return doc, nil
}
