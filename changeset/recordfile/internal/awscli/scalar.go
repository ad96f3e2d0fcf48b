package awscli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/cursor"
)

func readScalar(d *decoder) (string, error) {
	if d.Kind() != cursor.Text {
		return "", reject(d, cursor.Text)
	}
	return d.Text()
}

func readText[T ~string](d *decoder, into *T) error {
	s, err := readScalar(d)
	*into = T(s)
	return err
}

func readInt[T int32 | int64](d *decoder, into **T) error {
	s, err := readScalar(d)
	if err != nil {
		return err
	}
	// Tools that hold every number as a float print 300.0. Longer fractions
	// are rejected: 3.000 is three thousand in much of the world.
	n, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(s), ".0"), 10, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return fmt.Errorf("%.80q is not a whole number", s)
	}
	if err != nil || int64(T(n)) != n {
		return fmt.Errorf("%.80q is out of range", s)
	}
	*into = new(T(n))
	return nil
}

func readBool(d *decoder, into *bool) error {
	if k := d.Kind(); k != cursor.Text && k != cursor.Bool {
		return reject(d, cursor.Bool)
	}
	s, err := d.Text()
	if err != nil {
		return err
	}
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "on":
		*into = true
	case "false", "no", "off":
		*into = false
	default:
		return fmt.Errorf("%.80q is neither true nor false", s)
	}
	return nil
}
