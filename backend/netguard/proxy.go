package netguard

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"
)

// Proxy is an HTTP proxy that serves only holders of a Pass, through a Guard.
type Proxy struct {
	guard  *Guard
	server *http.Server
	passes sync.Map // passKey to *Pass
	ctx    context.Context
	cancel context.CancelFunc
}

// NewProxy makes a proxy with no clients and no listener.
func NewProxy(guard *Guard) *Proxy {
	p := &Proxy{guard: guard}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.server = &http.Server{
		Handler:           http.HandlerFunc(p.handle),
		ReadHeaderTimeout: time.Minute,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          log.New(io.Discard, "", 0), // a client that hangs up is not the user's concern
	}
	return p
}

// Serve answers on the listener until it or the proxy is closed, and then
// returns nil. One proxy can serve many listeners.
func (p *Proxy) Serve(listener net.Listener) error {
	err := p.server.Serve(listener)
	if errors.Is(err, http.ErrServerClosed) || errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

// Close revokes every pass and closes every listener and connection.
func (p *Proxy) Close() {
	p.cancel()
	_ = p.server.Close() // it can only report a listener that was closed already
}

func (p *Proxy) handle(w http.ResponseWriter, request *http.Request) {
	pass := p.passOf(request)
	if pass == nil {
		// Chromium and git send their credentials only after this challenge.
		w.Header().Set("Proxy-Authenticate", `Basic realm="Duscode"`)
		http.Error(w, "This proxy serves only programs that Duscode started, with the credentials in their HTTP_PROXY.", http.StatusProxyAuthRequired)
		return
	}
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	defer context.AfterFunc(pass.ctx, cancel)()
	if request.Method == http.MethodConnect {
		pass.serveTunnel(w, request.WithContext(ctx))
		return
	}
	forwarder := httputil.ReverseProxy{
		Rewrite:        keepAsSent,
		Transport:      pass.transport,
		FlushInterval:  -1,
		ModifyResponse: hideUpstreamChallenge,
		ErrorHandler:   reportFailure,
		ErrorLog:       p.server.ErrorLog,
	}
	w.Header()["Content-Type"] = nil // never guess one that the site did not send
	forwarder.ServeHTTP(w, request.WithContext(ctx))
}

func (p *Pass) serveTunnel(w http.ResponseWriter, request *http.Request) {
	ctx, check := withTunnelCheck(request.Context())
	remote, err := p.transport.dial(ctx, "tcp", request.URL.Host)
	if err != nil {
		reportFailure(w, request, err)
		return
	}
	client, head, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = remote.Close()
		return
	}
	_, _ = io.WriteString(client, "HTTP/1.1 200 Connection established\r\n\r\n") // Splice meets any failure
	Splice(p.ctx, check.wrap(withBuffered(client, head.Reader)), remote)
}

// keepAsSent undoes the tidying that suits a reverse proxy but not a forward one.
func keepAsSent(request *httputil.ProxyRequest) {
	request.Out.URL.RawQuery = request.In.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, sent := request.In.Header[name]; sent {
			request.Out.Header[name] = values
		}
	}
}

// hideUpstreamChallenge keeps a client from thinking that its own pass was rejected.
func hideUpstreamChallenge(response *http.Response) error {
	if response.StatusCode == http.StatusProxyAuthRequired {
		return errors.New("your proxy wants a sign-in; put the user name and password in HTTP_PROXY")
	}
	return nil
}

func reportFailure(w http.ResponseWriter, _ *http.Request, err error) {
	status := http.StatusBadGateway
	if refused := (*RefusedError)(nil); errors.As(err, &refused) {
		status = http.StatusForbidden
	} else if errors.Is(err, ErrBadAddress) {
		status = http.StatusBadRequest
	}
	http.Error(w, err.Error(), status)
}
