export namespace agent {
	
	export interface DraftText {
	    after: number;
	    text: string;
	    thinking: string;
	}

}

export namespace browser {
	
	export interface Step {
	    seq: number;
	    tab: number;
	    action: string;
	    caption: string;
	    point?: tab.Point;
	    box?: tab.Box;
	}
	export interface TabView {
	    id: number;
	    title: string;
	    url: string;
	    loading: boolean;
	    crashed: boolean;
	    dialog?: tab.Dialog;
	    chooser?: tab.Chooser;
	}
	export interface View {
	    tabs: TabView[];
	    active: number;
	    userHasPage: boolean;
	    need: string;
	    notice: string;
	    download: string;
	    step?: Step;
	    opened: number;
	    phone: boolean;
	}

}

export namespace changeset {
	
	export interface File {
	    path: string;
	    status: 'added' | 'changed' | 'deleted';
	    version: string;
	    edited?: boolean;
	    mixed?: boolean;
	    uncertain?: boolean;
	    ignored?: boolean;
	    commitBlocker?: string;
	    kept?: boolean;
	}
	export interface Selection {
	    file: File;
	    hunks?: string[];
	}
	export interface WorktreeStatus {
	    exists: boolean;
	    branch: string;
	    head: string;
	    target: string;
	    commits: string[];
	    uncommittedCount: number;
	    protectedDiff: string;
	}

}

export namespace checkpoint {
	
	export interface Outcome {
	    restored: string[];
	    conflicts: string[];
	    uncertain: string[];
	    unsaved: string[];
	    keptRefs: string[];
	    excluded: string[];
	}
	export interface Selection {
	    all?: boolean;
	    names?: string[];
	}
	export interface Span {
	    from: number;
	    to?: number;
	    late?: boolean;
	}
	export interface Usage {
	    bytes: number;
	    limit: number;
	}
	export interface Version {
	    hash?: string;
	    mode?: number;
	}

}

export namespace chromium {
	
	export interface Progress {
	    stage: string;
	    percent: number;
	}
	export interface Status {
	    ready: boolean;
	    detail: string;
	    installable: boolean;
	    commands: string[];
	}

}

export namespace connectors {
	
	export interface AccountEntry {
	    key: string;
	    name: string;
	    identity: string;
	    values?: Record<string, string>;
	    expired?: boolean;
	}
	export interface Preset {
	    name: string;
	    values: Record<string, string>;
	    help?: string;
	    link?: string;
	}
	export interface Field {
	    key: string;
	    label: string;
	    help?: string;
	    placeholder?: string;
	    default?: string;
	    optional?: boolean;
	    secret?: boolean;
	}
	export interface Form {
	    steps?: string[];
	    link?: string;
	    fields?: Field[];
	    presets?: Preset[];
	    browser?: boolean;
	}
	export interface ToolEntry {
	    name: string;
	    description: string;
	    class: 'read' | 'change' | 'confirm';
	    setting: '' | 'ask' | 'allow' | 'off';
	}
	export interface Scope {
	    name: string;
	    reason: string;
	}
	export interface Entry {
	    id: string;
	    name: string;
	    kind: string;
	    also?: string[];
	    description: string;
	    status: 'available' | 'connected' | 'attention';
	    detail?: string;
	    problem?: string;
	    accounts?: AccountEntry[];
	    scopes?: Scope[];
	    tools?: ToolEntry[];
	    form?: Form;
	    lastUsed?: number;
	    off?: boolean;
	    offInProject?: boolean;
	}
	
	
	
	

}

export namespace core {
	
	export interface AppList {
	    apps: connectors.Entry[];
	    problem?: string;
	}
	export interface Caps {
	    session: number;
	    day: number;
	}
	export interface ChangeList {
	    files: changeset.File[];
	    isComplete: boolean;
	    isRepository: boolean;
	    baseBranch?: string;
	}
	export interface Choices {
	    model?: string;
	    mode?: string;
	    untrusted?: boolean;
	    worktree?: boolean;
	}
	export interface Document {
	    name: string;
	    text: string;
	}
	export interface HistoryEntry {
	    id: string;
	    kind: string;
	    time: number;
	    summary: string;
	    paths: string[];
	    fileCount: number;
	    worktree?: string;
	    takenBack?: boolean;
	}
	export interface Hunk {
	    id: string;
	    text: string;
	    kept?: boolean;
	}
	export interface Message {
	    text: string;
	    images?: model.Image[];
	    elements?: panel.Element[];
	    quoted?: string;
	    documents?: Document[];
	    budget?: number;
	}
	export interface Preferences {
	    model?: string;
	    mode?: string;
	    theme?: string;
	}
	export interface Overview {
	    preferences: Preferences;
	    path: string;
	    version: string;
	    caps: Caps;
	    problem?: string;
	}
	
	export interface Project {
	    path: string;
	    name: string;
	    untrusted: boolean;
	    opened: number;
	    missing: boolean;
	}
	export interface Provider {
	    id: string;
	    name: string;
	    ready: boolean;
	    variable?: string;
	    problem?: string;
	    url?: string;
	    seesImages: boolean;
	    contextTokens: number;
	    known: string[];
	}
	export interface ProviderSetup {
	    id: string;
	    key?: string;
	    url?: string;
	    seesImages?: boolean;
	    contextTokens?: number;
	}
	export interface Rewinding {
	    before: number;
	    files: boolean;
	    chat: boolean;
	    include?: string[];
	}
	export interface SavedGrant {
	    grant: policy.Grant;
	    description: string;
	}
	export interface ServerForm {
	    name: string;
	    line: string;
	    values: string;
	    network: string;
	}
	export interface ServerList {
	    servers: mcp.Summary[];
	    problem?: string;
	}
	export interface SessionEntry {
	    id: string;
	    project: string;
	    title: string;
	    updated: number;
	    worktree?: boolean;
	    activity: 'idle' | 'working' | 'needs-you' | 'elsewhere';
	    ended?: string;
	}
	export interface UndoOptions {
	    Force: boolean;
	    Skip: boolean;
	}
	export interface Update {
	    session: SessionEntry;
	    state: session.State;
	    events: session.Event[];
	    draft: agent.DraftText;
	    queued: string[];
	    waiting: string;
	}

}

export namespace guidance {
	
	export interface Skill {
	    name: string;
	    description: string;
	}

}

export namespace mcp {
	
	export interface Added {
	    names: string[];
	    keys?: string[];
	    problems?: string[];
	    remark?: string;
	}
	export interface Summary {
	    name: string;
	    source: 'user' | 'project';
	    status: 'needs-review' | 'ready' | 'changed' | 'error';
	    problem?: string;
	}
	export interface Detail {
	    summary: Summary;
	    fingerprint: string;
	    launch: policy.Field[];
	    approved: boolean;
	    diff?: string;
	    warnings?: string[];
	    remote: boolean;
	    keys?: string[];
	    missing?: string[];
	    blocked?: string[];
	    allowed?: string[];
	    needsClient?: boolean;
	    entry?: string;
	}
	export interface Found {
	    id: string;
	    tool: string;
	    path: string;
	    name: string;
	    launch?: policy.Field[];
	    keys?: string[];
	    problem?: string;
	}

}

export namespace model {
	
	export interface Image {
	    hash?: string;
	    mediaType?: string;
	    width?: number;
	    height?: number;
	    original?: string;
	}
	export interface Link {
	    url: string;
	    title?: string;
	}
	export interface Native {
	    model?: string;
	    blocks?: number[];
	}
	export interface ToolCall {
	    id?: string;
	    name?: string;
	    arguments?: string;
	}
	export interface Usage {
	    input?: number;
	    output?: number;
	    cacheRead?: number;
	    cacheWrite?: number;
	    searches?: number;
	}

}

export namespace panel {
	
	export interface Box {
	    x: number;
	    y: number;
	    width: number;
	    height: number;
	}
	export interface Element {
	    name: string;
	    url: string;
	    text: string;
	}
	export interface History {
	    back: boolean;
	    forward: boolean;
	}
	export interface Input {
	    kind: 'move' | 'down' | 'up' | 'wheel' | 'keydown' | 'keyup' | 'text' | 'compose' | 'copy';
	    modifiers?: number;
	    x?: number;
	    y?: number;
	    deltaX?: number;
	    deltaY?: number;
	    button?: string;
	    buttons?: number;
	    clicks?: number;
	    key?: string;
	    code?: string;
	    keyCode?: number;
	    text?: string;
	}
	export interface Option {
	    label: string;
	    group?: string;
	    selected: boolean;
	    disabled: boolean;
	    hidden: boolean;
	}
	export interface List {
	    id: string;
	    box: Box;
	    options: Option[];
	}
	
	export interface Reply {
	    list?: List;
	    copied?: string;
	}
	export interface Spot {
	    name: string;
	    cursor: string;
	    box: Box;
	}

}

export namespace policy {
	
	export interface Answer {
	    allow: boolean;
	    scope?: '' | 'session' | 'project' | 'always';
	    values?: Record<string, unknown>;
	    skip?: number[];
	}
	export interface Choice {
	    value: string;
	    label: string;
	}
	export interface Input {
	    name: string;
	    label: string;
	    hint?: string;
	    type: 'string' | 'number' | 'integer' | 'boolean' | 'array';
	    required?: boolean;
	    choices?: Choice[];
	    default?: unknown;
	}
	export interface Form {
	    submit: string;
	    inputs?: Input[];
	}
	export interface Offer {
	    scope: 'session' | 'project' | 'always';
	    label: string;
	}
	export interface Item {
	    title: string;
	    fields?: Field[];
	}
	export interface Field {
	    label: string;
	    value: string;
	    kind: 'text' | 'code' | 'diff' | 'markdown';
	}
	export interface Card {
	    title: string;
	    tool: string;
	    reason: string;
	    fields?: Field[];
	    items?: Item[];
	    offers?: Offer[];
	    form?: Form;
	}
	
	export interface Decision {
	    verdict: 'deny' | 'ask' | 'review' | 'allow';
	    rule?: string;
	    reason?: string;
	    by?: 'mode' | 'setting' | 'user' | 'reviewer' | 'rule';
	}
	
	
	export interface Grant {
	    effect: string;
	    target?: string;
	}
	
	

}

export namespace review {
	
	export interface Item {
	    name: string;
	    text: string;
	    schema?: string;
	    class?: 'read' | 'change' | 'confirm';
	    change?: 'new' | 'reworded' | 'removed';
	    diff?: string;
	    warnings?: string[];
	}
	export interface Sheet {
	    fingerprint: string;
	    instructions?: Item;
	    tools: Item[];
	}

}

export namespace sandbox {
	
	export interface Status {
	    available: boolean;
	    kind: string;
	    reason: string;
	    fix: string;
	}

}

export namespace service {
	
	export interface Status {
	    name: string;
	    command: string;
	    state: 'starting' | 'running' | 'stopped' | 'failed';
	    url?: string;
	    exitCode?: number;
	}

}

export namespace session {
	
	export interface Spend {
	    usage: model.Usage;
	    dollars: number;
	    unpriced?: boolean;
	}
	export interface DaySpend {
	    day: string;
	    model: string;
	    spend: Spend;
	}
	export interface TodoItem {
	    text: string;
	    status: string;
	}
	export interface Undo {
	    app: string;
	    account: string;
	    data: string;
	}
	export interface Event {
	    seq: number;
	    type: string;
	    session: string;
	    time: number;
	    sub?: string;
	    id?: string;
	    callId?: string;
	    status?: 'done' | 'failed' | 'refused' | 'stopped' | 'interrupted' | 'skipped';
	    text?: string;
	    thinking?: string;
	    images?: model.Image[];
	    source?: string;
	    fetched?: boolean;
	    links?: model.Link[];
	    model?: string;
	    mode?: string;
	    untrusted?: boolean;
	    worktree?: string;
	    context?: number;
	    calls?: model.ToolCall[];
	    native?: unknown;
	    spend?: Spend;
	    waitMillis?: number;
	    tool?: string;
	    summary?: string;
	    arguments?: string;
	    card?: policy.Card;
	    decision?: policy.Decision;
	    outward?: boolean;
	    grants?: policy.Grant[];
	    diff?: string;
	    full?: string;
	    planted?: string;
	    memo?: Record<string, string>;
	    undo?: Undo;
	    undoes?: number;
	    back?: number;
	    record?: string;
	    span?: checkpoint.Span;
	    origin?: string;
	    paths?: string[];
	    version?: checkpoint.Version;
	    todos?: TodoItem[];
	}
	export interface Hit {
	    id: string;
	    project: string;
	    title: string;
	    updated: number;
	    worktree?: boolean;
	    excerpt: string;
	}
	
	export interface State {
	    lastSeq: number;
	    model: string;
	    mode: string;
	    untrusted: boolean;
	    worktree?: string;
	    tainted: boolean;
	    spend: Spend;
	    contextTokens: number;
	    contextLimit?: number;
	    midTurn: boolean;
	    ended?: string;
	}
	

}

export namespace tab {
	
	export interface Box {
	    x: number;
	    y: number;
	    width: number;
	    height: number;
	}
	export interface Chooser {
	    multiple: boolean;
	}
	export interface Dialog {
	    type: string;
	    message: string;
	    default: string;
	}
	export interface Point {
	    x: number;
	    y: number;
	}

}

export namespace vault {
	
	export interface Status {
	    state: string;
	    protection: string;
	    needsPassphrase: boolean;
	    reason: string;
	}

}

