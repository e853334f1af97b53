/* The runtime's part of the C API, from C99. Its argument is the file that rigor-walker writes. */
#include <math.h>
#include <rigor/rigor.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JOINTS = 53, WALK = 0, RUN = 1, FLOATS = JOINTS * RIGOR_PALETTE_3X4 };

static int failures;
static char file[1 << 20];
static size_t file_size;

static void expect(int holds, const char* what, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: not so: %s\n  last error: %s\n", line, what, rigor_error_message());
  ++failures;
}
#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == RIGOR_OK)
#define NEAR(value, wanted, within) EXPECT(fabs((double)(value) - (wanted)) <= (within))
#define FAILS(call, status, words) \
  EXPECT((call) == (status) && strstr(rigor_error_message(), words))

static int is_text(rigor_text text, const char* wanted) {
  return text.size == strlen(wanted) && memcmp(text.data, wanted, text.size) == 0;
}

/* An allocator that counts, and fails once it has given `most` blocks. */
typedef struct Heap {
  size_t given, most, bytes_out;
} Heap;

static void* allocate(void* user, size_t size, size_t alignment) {
  Heap* heap = user;
  char* base = heap->given < heap->most ? malloc(size + 2 * 64) : NULL;
  if (!base) return NULL;
  char* block = base + 2 * 64 - (uintptr_t)base % 64;
  EXPECT(alignment <= 64);
  memcpy(block - sizeof base, (void*)&base, sizeof base);
  ++heap->given;
  heap->bytes_out += size;
  return block;
}

static void release(void* user, void* block, size_t size, size_t alignment) {
  void* base;
  (void)alignment;
  memcpy((void*)&base, (char*)block - sizeof base, sizeof base);
  ((Heap*)user)->bytes_out -= size;
  free(base);
}

typedef struct Game {
  rigor_rig* rig;
  rigor_workspace* workspace;
  rigor_pose* pose;
  rigor_motions* motions;
  rigor_player* player;
} Game;

/* Motion 0 is the blend space. */
static rigor_status start(Game* game, const rigor_allocator* allocator) {
  const char* gaits[] = {"idle", "walk", "run"};
  const rigor_blend_space space = {"move", gaits, 3, RIGOR_BY_SPEED, NULL};
  const rigor_motions_options options = {.blend_spaces = &space, .blend_space_count = 1};
  memset(game, 0, sizeof *game);
  rigor_status status = rigor_rig_open(file, file_size, allocator, &game->rig);
  if (!status) status = rigor_workspace_create(game->rig, &game->workspace);
  if (!status) status = rigor_pose_create(game->rig, &game->pose);
  if (!status) status = rigor_motions_create(game->rig, &options, &game->motions);
  return status ? status : rigor_player_create(game->motions, &game->player);
}

/* In the order that they were made, so each goes before those that were made from it. */
static void finish(const Game* game) {
  rigor_rig_destroy(game->rig);
  rigor_workspace_destroy(game->workspace);
  rigor_pose_destroy(game->pose);
  rigor_motions_destroy(game->motions);
  rigor_player_destroy(game->player);
}

static void a_rig_tells_what_is_in_it(const Game* game) {
  rigor_rig_counts counts;
  rigor_joint joint;
  rigor_clip clip;
  rigor_channel channel;
  rigor_mesh mesh;
  uint32_t foot;
  OK(rigor_rig_count(game->rig, &counts));
  EXPECT(counts.joints == JOINTS && counts.clips == 5 && counts.channels == 2);
  OK(rigor_rig_joint(game->rig, 0, &joint));
  EXPECT(is_text(joint.name, "Hips") && joint.parent == RIGOR_NONE);
  EXPECT(joint.rest.translation[1] == 0.95F && joint.rest.rotation[3] == 1);
  OK(rigor_rig_clip(game->rig, WALK, &clip));
  EXPECT(is_text(clip.name, "walk") && clip.end == 1.2F);
  OK(rigor_rig_find_joint(game->rig, "RightFoot", &foot));
  OK(rigor_rig_channel(game->rig, 1, &channel));
  EXPECT(is_text(channel.name, "contact") && channel.joint == foot);
  OK(rigor_rig_mesh(game->rig, 0, &mesh));
  EXPECT(mesh.vertex_count == 3 * (size_t)JOINTS && mesh.positions[0] == 0.04F && !mesh.normals);
  EXPECT(mesh.influences[7].entries[0] == 2 && mesh.material == RIGOR_NONE);
}

static void clips_play_into_poses_palettes_and_vertices(const Game* game) {
  static float own[FLOATS], many[20 * FLOATS + 1], positions[9 * JOINTS];
  static rigor_matrix world[JOINTS];
  const rigor_layer layer = {.clip = RUN, .time = 0.1F, .weight = 0.5F};
  rigor_character characters[20] = {{RIGOR_NONE, 0, NULL, 0}};
  characters[19] = (rigor_character){WALK, 0.3F, &layer, 1};
  OK(rigor_sample(&characters[19], game->workspace, game->pose));
  OK(rigor_pose_palette(game->pose, game->workspace, 0, RIGOR_PALETTE_3X4, own, FLOATS));
  OK(rigor_animate(characters, 20, game->workspace, 0, RIGOR_PALETTE_3X4, many + 1,
                   20 * (size_t)FLOATS));
  for (int i = 0; i < FLOATS; ++i) NEAR(many[1 + 19 * FLOATS + i], own[i], 1e-5);
  NEAR(many[1 + 7], 0.95, 1e-6); /* The height of the hips at rest. */

  rigor_bounds box;
  OK(rigor_pose_world(game->pose, game->workspace, world, JOINTS));
  OK(rigor_pose_bounds(game->pose, game->workspace, &box));
  OK(rigor_deform(game->workspace, 0, own, FLOATS, NULL, 0, positions, NULL, 9 * (size_t)JOINTS));
  NEAR(positions[1], world[0].origin[1] + 0.04 * world[0].x[1], 1e-6);
  for (int i = 0; i < 9 * JOINTS; ++i)
    EXPECT(positions[i] >= box.min[i % 3] && positions[i] <= box.max[i % 3]);

  rigor_place travel;
  rigor_event events[2];
  size_t count;
  OK(rigor_clip_root_motion(game->rig, WALK, 0, 3, &travel));
  NEAR(travel.translation[2], 3.5, 1e-5);
  OK(rigor_clip_root_start(game->rig, WALK, &travel));
  NEAR(travel.translation[2], 0, 1e-5);
  FAILS(rigor_clip_events(game->rig, WALK, 0.1, 2, events, 2, &count), RIGOR_SHORT_BUFFER,
        "needs 3");
  EXPECT(count == 3 && is_text(events[0].name, "RightFoot") && is_text(events[1].name, "LeftFoot"));
}

static void limbs_reach_and_heads_aim(const Game* game) {
  rigor_leg legs[2];
  rigor_matrix world;
  size_t count;
  uint32_t head;
  OK(rigor_motions_legs(game->motions, legs, 2, &count));
  rigor_reach reach = {legs[0].hip, legs[0].knee, legs[0].ankle, .target = {0.2F, 0.3F, 0.1F},
                       .weight = 1};
  OK(rigor_pose_reach(game->pose, game->workspace, &reach, NULL));
  OK(rigor_pose_joint_world(game->pose, game->workspace, legs[0].ankle, &world));
  NEAR(world.origin[1], 0.3, 1e-5);
  reach.middle = legs[1].knee;
  FAILS(rigor_pose_reach(game->pose, game->workspace, &reach, NULL), RIGOR_BAD_ARGUMENT, "below");

  OK(rigor_rig_find_joint(game->rig, "Head", &head));
  const rigor_aim aim = {head, .forward = {0, 0, 1}, .target = {1000, 0, 0}, .weight = 1};
  OK(rigor_pose_aim(game->pose, game->workspace, &aim, NULL));
  OK(rigor_pose_joint_world(game->pose, game->workspace, head, &world));
  NEAR(world.z[0], 1, 1e-4);
}

static int32_t ledge(void* asked, const double point[3], double* height, float normal[3]) {
  ++*(int*)asked;
  *height = point[0] > 0 ? 0.2 : 0;
  return normal[1] == 1;
}

static void a_player_travels_rolls_back_and_stands_on_the_ground(const Game* game) {
  static char state[1 << 14];
  size_t size, count;
  rigor_place place;
  rigor_event events[8];
  OK(rigor_player_play(game->player, 0, NULL));
  OK(rigor_player_save(game->player, state, sizeof state, &size));
  OK(rigor_player_set_blend(game->player, 2, 0, 0, 0));
  OK(rigor_players_advance(&game->player, 1, 1.25F, game->workspace));
  OK(rigor_player_place(game->player, &place));
  NEAR(place.translation[2], 2.5, 1e-4);
  OK(rigor_player_events(game->player, events, 8, &count));
  /* At that speed a stride takes a second. */
  EXPECT(count == 3 && is_text(events[2].name, "LeftFoot"));

  int asked = 0;
  const rigor_ground ground = {ledge, &asked};
  uint32_t toe;
  rigor_matrix world;
  OK(rigor_player_restore(game->player, state, size));
  for (int frame = 0; frame < 30; ++frame) {
    OK(rigor_players_advance(&game->player, 1, 1.0F / 60, game->workspace));
    OK(rigor_player_sample(game->player, game->workspace, &ground, game->pose));
  }
  OK(rigor_player_place(game->player, &place));
  OK(rigor_rig_find_joint(game->rig, "LeftToe", &toe));
  OK(rigor_pose_joint_world(game->pose, game->workspace, toe, &world));
  EXPECT(place.translation[2] == 0 && asked == 60);
  NEAR(world.origin[1], 0.2, 1e-3);
}

static void mistakes_are_errors(const Game* game) {
  float few[4];
  uint32_t index;
  rigor_clip clip;
  rigor_rig* rig = game->rig;
  const rigor_layer empty = {.clip = RIGOR_NONE, .weight = 1};
  const rigor_character character = {WALK, 0, &empty, 1};
  const rigor_place unturned = {{0, 0, 0, 0}, {0, 0, 0}};
  FAILS(rigor_rig_open(file, file_size - 4, NULL, &rig), RIGOR_INVALID, "rigor_rig_open: ");
  EXPECT(rig == NULL);
  FAILS(rigor_rig_clip(NULL, 0, &clip), RIGOR_BAD_ARGUMENT, "rig is null");
  FAILS(rigor_rig_clip((const rigor_rig*)game->pose, 0, &clip), RIGOR_BAD_ARGUMENT, "another kind");
  FAILS(rigor_rig_clip(game->rig, 5, &clip), RIGOR_BAD_ARGUMENT, "index is 5, but must be under 5");
  FAILS(rigor_rig_find_clip(game->rig, "fly", &index), RIGOR_NOT_FOUND, "no clip is called 'fly'");
  FAILS(rigor_pose_palette(game->pose, game->workspace, 0, RIGOR_PALETTE_4X4, few, 4),
        RIGOR_SHORT_BUFFER, "has room for 4, but needs 848");
  FAILS(rigor_pose_palette(game->pose, game->workspace, 0, 9, few, 4), RIGOR_BAD_ARGUMENT,
        "format");
  FAILS(rigor_sample(&character, game->workspace, game->pose), RIGOR_BAD_ARGUMENT,
        "a clip or a pose");
  FAILS(rigor_player_play(game->player, 6, NULL), RIGOR_BAD_ARGUMENT, "motion is 6");
  FAILS(rigor_player_stop(game->player, 1, 0), RIGOR_BAD_ARGUMENT, "layer is 1");
  FAILS(rigor_player_set_place(game->player, &unturned), RIGOR_BAD_ARGUMENT, "is zero");
  FAILS(rigor_players_advance(&game->player, 1, NAN, game->workspace), RIGOR_BAD_ARGUMENT,
        "seconds");
  FAILS(rigor_player_restore(game->player, file, 64), RIGOR_INVALID, "other motions");

  Game other;
  OK(start(&other, NULL));
  FAILS(rigor_player_sample(other.player, game->workspace, NULL, game->pose), RIGOR_BAD_ARGUMENT,
        "different rigs");
  finish(&other);
}

static void running_out_of_memory_anywhere_is_an_error_and_leaks_nothing(size_t blocks) {
  for (size_t most = 0; most < blocks; most += 1 + most / 40) {
    Heap heap = {0, most, 0};
    const rigor_allocator allocator = {allocate, release, &heap};
    Game game;
    FAILS(start(&game, &allocator), RIGOR_LIMIT, "memory");
    finish(&game);
    EXPECT(heap.bytes_out == 0);
  }
}

int main(int argc, char** argv) {
  FILE* stream = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!stream) return 2;
  file_size = fread(file, 1, sizeof file, stream);
  fclose(stream);

  Heap heap = {0, SIZE_MAX, 0};
  const rigor_allocator allocator = {allocate, release, &heap};
  Game game;
  if (start(&game, &allocator) != RIGOR_OK) return fputs(rigor_error_message(), stderr), 1;
  const size_t blocks = heap.given;
  a_rig_tells_what_is_in_it(&game);
  clips_play_into_poses_palettes_and_vertices(&game);
  limbs_reach_and_heads_aim(&game);
  a_player_travels_rolls_back_and_stands_on_the_ground(&game);
  mistakes_are_errors(&game);
  EXPECT(heap.given == blocks && heap.bytes_out > file_size);
  finish(&game);
  EXPECT(heap.bytes_out == 0);
  running_out_of_memory_anywhere_is_an_error_and_leaks_nothing(blocks);
  return failures > 0;
}
