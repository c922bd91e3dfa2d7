package netguard

import (
	"context"
	"io"
	"net"
)

type recheckKey struct{}

// RecheckTunnel is for a Decide function whose approval can lapse. If ctx is that of a proxy's tunnel, check
// is called before each part of the client's data is passed on, and an error closes the tunnel.
func RecheckTunnel(ctx context.Context, check func() error) {
	if tunnel, isTunnel := ctx.Value(recheckKey{}).(*tunnelCheck); isTunnel {
		tunnel.check = check
	}
}

type tunnelCheck struct{ check func() error }

// withTunnelCheck returns the context to dial a tunnel with.
func withTunnelCheck(ctx context.Context) (context.Context, *tunnelCheck) {
	tunnel := &tunnelCheck{}
	return context.WithValue(ctx, recheckKey{}, tunnel), tunnel
}

// wrap applies the check, if there is one, to what is read from client.
func (t *tunnelCheck) wrap(client net.Conn) net.Conn {
	if t.check == nil {
		return client
	}
	return bufferedConn{client, checkedReader{client, t.check}}
}

type checkedReader struct {
	reader io.Reader
	check  func() error
}

func (r checkedReader) Read(buffer []byte) (int, error) {
	count, err := r.reader.Read(buffer)
	if refusal := r.check(); refusal != nil {
		return 0, refusal
	}
	return count, err
}
