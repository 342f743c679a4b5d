/* The types and numbers here are those of OpenMP 5.0, chapter 4. Only LLVM ships a header for them. */
#include "capture/openmp.h"

#include "capture/process.h"
#include "capture/visits.h"

typedef union tool_data {
    uint64_t value;
    void *pointer;
} tool_data;

typedef rs_function lookup_function(const char *name);

typedef struct tool {
    int (*initialise)(lookup_function *lookup, int initial_device, tool_data *data);
    void (*finalise)(tool_data *data);
    tool_data data;
} tool;

enum { ON_PARALLEL_BEGIN = 3, ON_PARALLEL_END = 4, ON_TASK_CREATE = 5, ON_TASK_SCHEDULE = 6 };
enum { ON_IMPLICIT_TASK = 7, ON_SYNC_REGION_WAIT = 16 };
enum { SCOPE_BEGIN = 1, SCOPE_END = 2, INITIAL_TASK = 1, EXPLICIT_TASK = 4 };
enum { TASK_COMPLETE = 1, TASK_YIELD = 2, TASK_CANCEL = 3, TASK_DETACH = 4, TASK_SWITCH = 7 };
enum { SYNC_BARRIER = 1, SYNC_EXPLICIT_BARRIER = 3, SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6, SYNC_REDUCTION = 7 };

/* A runtime tells a worker that a region has ended only when the next begins, so the true ends are kept here. */
typedef struct team {
    uint64_t serial;
    uint64_t ended; /* ticks, or 0 */
    uintptr_t address;
} team;

enum { TEAMS = 1024 };

/* An implicit task's data is the serial of its team. An explicit one's is its address with these flags. */
static const uint64_t IS_EXPLICIT = UINT64_C(1) << 63;
static const uint64_t IS_RUNNING = UINT64_C(1) << 62;

static team teams[TEAMS];
static uint64_t last_serial;
static bool started;
static bool declined;

static void on_parallel_begin(tool_data *task, const void *frame, tool_data *parallel, unsigned threads, int flags,
                              const void *address)
{
    parallel->value = __atomic_add_fetch(&last_serial, 1, __ATOMIC_RELAXED);
    team *fresh = &teams[parallel->value % TEAMS];
    __atomic_store_n(&fresh->ended, 0, __ATOMIC_RELAXED);
    __atomic_store_n(&fresh->address, (uintptr_t)address, __ATOMIC_RELAXED);
    __atomic_store_n(&fresh->serial, parallel->value, __ATOMIC_RELEASE);
}

static void on_parallel_end(tool_data *parallel, tool_data *task, int flags, const void *address)
{
    rs_thread *thread = rs_thread_claim();
    if (!thread)
        return;
    team *old = &teams[parallel->value % TEAMS];
    if (__atomic_load_n(&old->serial, __ATOMIC_ACQUIRE) == parallel->value)
        __atomic_store_n(&old->ended, thread->caller.pen.now, __ATOMIC_RELEASE);
    rs_thread_release();
}

static void open_visit(uint32_t kind, uintptr_t address)
{
    rs_thread *thread = rs_thread_claim();
    if (!thread)
        return;
    rs_name *name = rs_name_at(thread, kind, address);
    rs_thread_step(thread);
    if (name)
        rs_visit_open(thread, name);
    rs_thread_release();
}

/* Of a team so old that it is forgotten, only the thread's own last time is known. */
static uint64_t end_of(uint64_t serial, uint64_t last_time)
{
    const team *own = &teams[serial % TEAMS];
    uint64_t ended = __atomic_load_n(&own->ended, __ATOMIC_ACQUIRE);
    if (__atomic_load_n(&own->serial, __ATOMIC_ACQUIRE) != serial)
        return last_time;
    return ended ? RS_MAX(ended, last_time) : UINT64_MAX;
}

/* Ends the innermost visit of that kind. The runtime gives no address with an end. */
static void close_visit(uint32_t kind, uint64_t serial)
{
    rs_thread *thread = rs_thread_claim();
    if (!thread)
        return;
    rs_pen *pen = rs_thread_pen(thread);
    uint64_t ended = serial ? end_of(serial, pen->now) : UINT64_MAX;
    if (ended == UINT64_MAX || !rs_process_is_recording())
        rs_thread_step(thread);
    else
        pen->now = ended;
    uint32_t depth = thread->depth;
    while (depth > 0 && thread->frames[depth - 1].name->kind != kind)
        depth--;
    if (depth > 0)
        rs_visit_close(thread, kind, thread->frames[depth - 1].name->place);
    rs_thread_release();
}

static uintptr_t address_of(uint64_t serial)
{
    return __atomic_load_n(&teams[serial % TEAMS].address, __ATOMIC_RELAXED);
}

static void on_implicit_task(int scope, tool_data *parallel, tool_data *task, unsigned threads, unsigned index,
                             int flags)
{
    if (flags & INITIAL_TASK)
        return;
    if (scope == SCOPE_BEGIN) {
        task->value = parallel->value;
        open_visit(RS_LOG_PARALLEL_NAME, address_of(task->value));
    } else if (scope == SCOPE_END) {
        close_visit(RS_LOG_PARALLEL_NAME, task->value);
    }
}

static void on_task_create(tool_data *parent, const void *frame, tool_data *task, int flags, int dependent,
                           const void *address)
{
    if (flags & EXPLICIT_TASK)
        task->value = (uintptr_t)address | IS_EXPLICIT;
}

/* A switch either starts a task within the present one, or suspends an untied task and goes back to the one before. */
static void on_task_schedule(tool_data *prior, int status, tool_data *next)
{
    bool switches = status == TASK_SWITCH || status == TASK_YIELD;
    bool ends = status == TASK_COMPLETE || status == TASK_CANCEL || status == TASK_DETACH;
    if (switches && next && (next->value & (IS_EXPLICIT | IS_RUNNING)) == IS_EXPLICIT) {
        open_visit(RS_LOG_TASK_NAME, next->value & ~IS_EXPLICIT);
        next->value |= IS_RUNNING;
    } else if ((switches || ends) && prior && prior->value & IS_RUNNING) {
        prior->value &= ~IS_RUNNING;
        close_visit(RS_LOG_TASK_NAME, 0);
    }
}

static uint32_t name_kind_of(int sync)
{
    if (sync == SYNC_TASKWAIT || sync == SYNC_TASKGROUP)
        return RS_LOG_TASKWAIT_NAME;
    return sync == SYNC_BARRIER || sync == SYNC_EXPLICIT_BARRIER ? RS_LOG_BARRIER_NAME : RS_LOG_IMPLICIT_BARRIER_NAME;
}

static void on_wait(int sync, int scope, tool_data *parallel, tool_data *task, const void *address)
{
    uint64_t serial = task && !(task->value & IS_EXPLICIT) ? task->value : 0;
    if (sync == SYNC_REDUCTION)
        return;
    if (scope == SCOPE_BEGIN)
        open_visit(name_kind_of(sync), address || !serial ? (uintptr_t)address : address_of(serial));
    else if (scope == SCOPE_END)
        close_visit(name_kind_of(sync), serial);
}

static int initialise(lookup_function *lookup, int initial_device, tool_data *data)
{
    int (*set)(int, rs_function) = (int (*)(int, rs_function))lookup("ompt_set_callback");
    if (!set)
        return 0;
    set(ON_PARALLEL_BEGIN, (rs_function)on_parallel_begin);
    set(ON_PARALLEL_END, (rs_function)on_parallel_end);
    set(ON_TASK_CREATE, (rs_function)on_task_create);
    set(ON_TASK_SCHEDULE, (rs_function)on_task_schedule);
    set(ON_IMPLICIT_TASK, (rs_function)on_implicit_task);
    set(ON_SYNC_REGION_WAIT, (rs_function)on_wait);
    __atomic_store_n(&started, true, __ATOMIC_RELAXED);
    return 1;
}

static void finalise(tool_data *data)
{
}

RS_EXPORT tool *ompt_start_tool(unsigned version, const char *runtime);

/* A runtime takes one tool, and the user's own comes first. */
tool *ompt_start_tool(unsigned version, const char *runtime)
{
    static tool ours = {initialise, finalise};
    __typeof__(ompt_start_tool) *next = (__typeof__(ompt_start_tool) *)rs_symbol_find("ompt_start_tool");
    tool *other = next ? next(version, runtime) : NULL;
    const char *libraries = getenv("OMP_TOOL_LIBRARIES");
    declined = other || (libraries && *libraries) || !getenv(RS_LOG_FOLDER_VARIABLE);
    return declined ? other : &ours;
}

/* LLVM's runtime asks for a tool only at its first use, and asking it anything would be one. */
bool rs_openmp_is_unseen(void)
{
    if (__atomic_load_n(&started, __ATOMIC_RELAXED))
        return false;
    const char *tools = getenv("OMP_TOOL");
    if (rs_symbol_find("__kmpc_fork_call"))
        return declined || (tools && strcmp(tools, "disabled") == 0);
    int (*most_threads)(void) = (int (*)(void))rs_symbol_find("omp_get_max_threads");
    return most_threads && most_threads() > 1;
}
