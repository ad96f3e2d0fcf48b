package live

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53"
)

// ErrNotInSync marks the error of a change that is applied, when [WaitInSync] has not seen
// it reach the name servers: the wait failed, or the reply with the change's ID was lost.
var ErrNotInSync = errors.New("the change is applied, but waiting for INSYNC failed")

func notInSync(err error) error { return fmt.Errorf("%w: %w", ErrNotInSync, err) }

// canWait returns an error, before anything is sent, if a wait is asked for and impossible.
func (z *Zone) canWait() error {
	if _, ok := z.client.(route53.GetChangeAPIClient); !ok && z.waitInSync > 0 {
		return errors.New("WaitInSync needs a client that has GetChange")
	}
	return nil
}

// wait waits for the result's last change, if that was asked for.
func (z *Zone) wait(ctx context.Context, res *Result) error {
	client, ok := z.client.(route53.GetChangeAPIClient)
	if !ok || z.waitInSync <= 0 || !res.wrote {
		return nil
	}
	if res.ChangeID == "" {
		return notInSync(errors.New("the reply that had its ID was lost"))
	}
	waiter := route53.NewResourceRecordSetsChangedWaiter(pacedChanges{client, z.config}, func(o *route53.ResourceRecordSetsChangedWaiterOptions) {
		o.MinDelay, o.MaxDelay = min(500*time.Millisecond, z.waitInSync/10+1), 5*time.Second
	})
	if err := waiter.Wait(ctx, &route53.GetChangeInput{Id: new(res.ChangeID)}, z.waitInSync); err != nil {
		return notInSync(err)
	}
	res.InSync = true
	return nil
}

type pacedChanges struct {
	client route53.GetChangeAPIClient
	config *config
}

func (c pacedChanges) GetChange(ctx context.Context, in *route53.GetChangeInput, opts ...func(*route53.Options)) (*route53.GetChangeOutput, error) {
	return ask(ctx, c.config, func() (*route53.GetChangeOutput, error) { return c.client.GetChange(ctx, in, opts...) })
}
