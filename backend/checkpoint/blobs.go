package checkpoint

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A blob is a file's content, stored as a random IV and the content under AES-CTR. Its name, the content's hash,
// also detects damage. Encryption keeps a project's secrets out of searches and indexes of the Duscode directory.
// A large file may be stored as a clone instead, which shares its disk blocks and is not encrypted.
const (
	cloneSuffix     = ".clone"
	temporaryPrefix = "tmp-"
	minCloneBytes   = 256 << 10
	copyBufferBytes = 256 << 10
)

var errContentMissing = errors.New("its saved content has expired or is damaged")

func (s *Store) getBlobPath(hash string) string {
	return filepath.Join(s.directory, blobsDirectory, hash[:2], hash)
}

// loadCipher reads the store's key, and creates it for a new store.
func (s *Store) loadCipher() (cipher.Block, error) {
	if block := s.cipher.Load(); block != nil {
		return *block, nil
	}
	keyPath := filepath.Join(s.directory, keyFile)
	secret, err := os.ReadFile(keyPath)
	if errors.Is(err, fs.ErrNotExist) {
		secret, err = s.createKey(keyPath)
	}
	if err != nil {
		return nil, fmt.Errorf("read the checkpoint key: %w", err)
	}
	key := sha256.Sum256(secret)
	block, err := aes.NewCipher(key[:])
	if err == nil {
		s.cipher.Store(&block)
	}
	return block, err
}

// createKey publishes the key with a hard link, so that of two processes only one succeeds, and none reads half a key.
func (s *Store) createKey(keyPath string) ([]byte, error) {
	temporary := filepath.Join(s.directory, blobsDirectory, temporaryPrefix+rand.Text())
	defer os.Remove(temporary)
	if err := os.MkdirAll(filepath.Dir(temporary), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(temporary, []byte(rand.Text()), 0o600); err != nil {
		return nil, err
	}
	if err := os.Link(temporary, keyPath); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.ReadFile(keyPath)
}

// hasContent reports whether a version can be restored.
func (s *Store) hasContent(version Version) bool {
	if !version.HasContent() {
		return version.Hash != unreadableHash
	}
	for _, suffix := range []string{"", cloneSuffix} {
		if _, err := os.Lstat(s.getBlobPath(version.Hash) + suffix); err == nil {
			return true
		}
	}
	return false
}

// reuseBlob reports whether a blob exists, and renews its time so that a concurrent cleanup spares it.
func (s *Store) reuseBlob(hash string) bool {
	now, path := time.Now(), s.getBlobPath(hash)
	return os.Chtimes(path, now, now) == nil || os.Chtimes(path+cloneSuffix, now, now) == nil
}

// saveFile stores what info describes. With an error, the version still has the right mode.
func (s *Store) saveFile(ctx context.Context, file location, info fs.FileInfo) (Version, error) {
	return s.saveFileAs(ctx, file, info, true)
}

// saveFileAs counts a clone towards the size limit only if its original is expected to change, since it takes no space until then.
func (s *Store) saveFileAs(ctx context.Context, file location, info fs.FileInfo, isChanging bool) (Version, error) {
	version := describeWithoutContent(info)
	if version.Hash != unreadableHash {
		return version, nil
	}
	if info.Size() < minCloneBytes {
		content, err := file.readContent(info)
		if err != nil {
			return version, err
		}
		return s.saveContent(ctx, content, version.Mode)
	}

	source, err := file.openFile(info)
	if err != nil {
		return version, err
	}
	defer source.Close()
	hash, err := s.saveClone(ctx, source, func() error {
		if !isChanging {
			return nil
		}
		return s.reserveSpace(ctx, info.Size())
	})
	if errors.Is(err, errNoClone) {
		hash, err = s.saveStream(ctx, source, info.Size())
	}
	if err == nil {
		version.Hash = hash
	}
	return version, err
}

func (s *Store) saveContent(ctx context.Context, content []byte, mode fs.FileMode) (Version, error) {
	version := NewVersion(content, mode)
	if s.reuseBlob(version.Hash) {
		return version, nil
	}
	_, err := s.saveStream(ctx, bytes.NewReader(content), int64(len(content)))
	return version, err
}

func (s *Store) saveStream(ctx context.Context, source io.Reader, size int64) (hash string, err error) {
	if _, err := s.loadCipher(); err != nil { // It also creates the directory whose disk is measured.
		return "", err
	}
	if err := s.reserveSpace(ctx, size); err != nil {
		return "", err
	}
	return s.writeBlob(ctx, source, size)
}

// writeBlob leaves nothing on the disk if it fails.
func (s *Store) writeBlob(ctx context.Context, source io.Reader, size int64) (hash string, err error) {
	block, err := s.loadCipher()
	if err != nil {
		return "", err
	}
	temporary, err := os.CreateTemp(filepath.Join(s.directory, blobsDirectory), temporaryPrefix)
	if err != nil {
		return "", err
	}
	iv, hasher := make([]byte, aes.BlockSize), sha256.New()
	_, _ = rand.Read(iv) // It never fails.
	encrypted := cipher.StreamReader{S: cipher.NewCTR(block, iv), R: io.TeeReader(contextReader{ctx, source}, hasher)}
	if _, err = temporary.Write(iv); err == nil {
		_, err = io.CopyBuffer(struct{ io.Writer }{temporary}, encrypted, make([]byte, min(size+1, copyBufferBytes)))
	}
	hash = formatHash(hasher)
	if err = errors.Join(err, temporary.Close()); err == nil {
		err = s.publishBlob(temporary.Name(), s.getBlobPath(hash))
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
	}
	return hash, err
}

var errNoClone = errors.New("the file system has no clones, or the store is on another")

// saveClone calls reserve once it knows that the file can be cloned.
func (s *Store) saveClone(ctx context.Context, source *os.File, reserve func() error) (hash string, err error) {
	if _, err := s.loadCipher(); err != nil { // It also creates the directory.
		return "", err
	}
	temporary := filepath.Join(s.directory, blobsDirectory, temporaryPrefix+rand.Text())
	defer os.Remove(temporary)
	if cloneFile(source, temporary) != nil {
		return "", errNoClone
	}
	if err := reserve(); err != nil {
		return "", err
	}
	clone, err := os.Open(temporary)
	if err != nil {
		return "", err
	}
	defer clone.Close()
	hasher := sha256.New()
	if _, err := io.CopyBuffer(hasher, contextReader{ctx, clone}, make([]byte, copyBufferBytes)); err != nil {
		return "", err
	}
	hash = formatHash(hasher)
	if err := s.publishBlob(temporary, s.getBlobPath(hash)+cloneSuffix); err != nil {
		return "", err
	}
	s.reuseBlob(hash) // On macOS a clone keeps its source's time.
	return hash, nil
}

func (s *Store) publishBlob(temporary, path string) error {
	if os.Rename(temporary, path) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

// copyContent writes a stored version's content, and fails at the end if it does not match its hash.
func (s *Store) copyContent(destination io.Writer, version Version) error {
	source, err := s.openBlob(version.Hash)
	if err != nil {
		return errContentMissing
	}
	defer source.Close()
	hasher := sha256.New()
	if _, err := io.Copy(io.MultiWriter(destination, hasher), struct{ io.Reader }{source}); err != nil {
		return err
	}
	if formatHash(hasher) != version.Hash {
		return errContentMissing
	}
	return nil
}

func (s *Store) openBlob(hash string) (io.ReadCloser, error) {
	file, err := os.Open(s.getBlobPath(hash))
	if err != nil {
		return os.Open(s.getBlobPath(hash) + cloneSuffix)
	}
	block, err := s.loadCipher()
	iv := make([]byte, aes.BlockSize)
	if err == nil {
		_, err = io.ReadFull(file, iv)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{cipher.StreamReader{S: cipher.NewCTR(block, iv), R: file}, file}, nil
}

// readContent returns a stored version's content, unless it is longer than maxBytes.
func (s *Store) readContent(version Version, maxBytes int64) ([]byte, error) {
	if !version.HasContent() {
		return nil, errContentMissing
	}
	content := limitedBuffer{limit: maxBytes}
	err := s.copyContent(&content, version)
	return content.data, err
}

var errTooLarge = errors.New("it is too large to compare")

type limitedBuffer struct {
	data  []byte
	limit int64
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if int64(len(b.data)+len(data)) > b.limit {
		return 0, errTooLarge
	}
	b.data = append(b.data, data...)
	return len(data), nil
}

// contextReader fails once its context has ended.
type contextReader struct {
	ctx    context.Context
	reader io.Reader
}

func (r contextReader) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.reader.Read(buffer)
}
