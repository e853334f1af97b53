#include "math/oracle.hpp"

namespace rigor::test {
namespace {

template <class T>
class Walking : public testing::Test {
 protected:
  static constexpr double tolerance = ulps<T>(2000);

  VQV<T> vqv(Scales kind) { return cast<T>(random.vqv(kind)); }

  /// The end of a short chain of mirrored nodes, under one rule or under a mixture.
  WorldState<T> some_parent(std::optional<ScaleRule> rule = std::nullopt) {
    WorldState<T> state;
    for (int depth = 0; depth < 3; ++depth) {
      const VQV<T> local = vqv(Scales::mirrored);
      state = world_from_local(local, state, rule.value_or(random.rule()));
    }
    return state;
  }

  template <class Check>
  void under_every_rule(Check check) {
    for (const ScaleRule rule : scale_rules) {
      SCOPED_TRACE(rule);
      for (int i = 0; i < 50; ++i) check(rule);
    }
  }

  Random random;
};
TYPED_TEST_SUITE(Walking, Scalars, );

constexpr std::array shear_free_rules{ScaleRule::softimage, ScaleRule::aligned,
                                      ScaleRule::compensate};

TYPED_TEST(Walking, TheLocalAndTheParentComeBackUnderMixedRules) {
  this->under_every_rule([&](ScaleRule rule) {
    const auto parent = this->some_parent();
    const auto local = this->vqv(Scales::awkward);
    const auto world = world_from_local(local, parent, rule);
    EXPECT_THAT(local_from_world(to_affine(world), parent, rule).value(),
                IsSameMap(local, this->tolerance));
    EXPECT_THAT(parent_from_world(world, local, rule, parent.scale).value(),
                IsNear(to_affine(parent), this->tolerance));
  });
}

TYPED_TEST(Walking, VqvsComeBackWithTheirSignsAndThroughZeroScales) {
  for (const ScaleRule rule : shear_free_rules) {
    for (int i = 0; i < 50; ++i) {
      const auto solid = this->vqv(Scales::mirrored);
      const auto flat = this->vqv(Scales::awkward);
      const auto world = [&](auto& local, auto& parent) {
        return try_to_vqv(mul(local, parent, rule)).value();
      };
      EXPECT_THAT(local_from_world(world(flat, solid), solid, rule).value(),
                  IsNear(flat, this->tolerance));
      EXPECT_THAT(parent_from_world(world(solid, flat), solid, rule, flat.scale).value(),
                  IsNear(flat, this->tolerance));
    }
  }
}

TYPED_TEST(Walking, ClassicVqvsComeBackWhereNothingShears) {
  using T = TypeParam;
  for (int i = 0; i < 50; ++i) {
    const VQV<T> local = this->vqv(Scales::mirrored);
    VQV<T> parent = this->vqv(Scales::uniform);
    for (std::size_t axis = 0; axis < 3; ++axis) parent.scale[axis] *= T(this->random.sign());
    const VQV<T> world =
        try_to_vqv(local * to_affine(parent), {local.scale * parent.scale}).value();
    EXPECT_THAT(local_from_world(world, parent, ScaleRule::classic).value(),
                IsNear(local, this->tolerance));
    EXPECT_THAT(parent_from_world(world, local, ScaleRule::classic).value(),
                IsNear(parent, this->tolerance));
  }
}

TYPED_TEST(Walking, ShearThatAVqvCannotHoldIsReported) {
  using T = TypeParam;
  const VQV<T> turned{about_z<T>(45)};
  const VQV<T> stretched{.scale = {2, 1, 1}};
  EXPECT_FALSE(local_from_world(turned, stretched, ScaleRule::classic));
  EXPECT_FALSE(parent_from_world(stretched, turned, ScaleRule::classic));
  const WorldState<T> parent = world_from_local(stretched, {}, ScaleRule::classic);
  EXPECT_NEAR(reparent(turned, {}, parent, ScaleRule::classic).value().nearest.residual, 0.25,
              this->tolerance);
}

TYPED_TEST(Walking, NothingIsSolvedUnderAZeroScale) {
  using T = TypeParam;
  this->under_every_rule([&](ScaleRule rule) {
    const VQV<T> node = this->vqv(Scales::mirrored);
    VQV<T> flat = this->vqv(Scales::mirrored);
    flat.scale[this->random.index(3)] = 0;
    const WorldState<T> parent = world_from_local(flat, this->some_parent(), rule);
    EXPECT_FALSE(local_from_world(node, flat, rule));
    EXPECT_FALSE(local_from_world(to_affine(node), parent, rule));
    EXPECT_FALSE(parent_from_world(node, flat, rule));
    EXPECT_FALSE(relative_to(node, flat));
    EXPECT_FALSE(reparent(node, {}, parent, rule));
    EXPECT_FALSE(change_rule(node, parent, rule, ScaleRule::classic));
  });
}

TYPED_TEST(Walking, CompensateNeedsTheParentsScale) {
  using T = TypeParam;
  EXPECT_FALSE(parent_from_world(VQV<T>{}, VQV<T>{}, ScaleRule::compensate));
  EXPECT_FALSE(parent_from_world(WorldState<T>{}, VQV<T>{}, ScaleRule::compensate));
}

TYPED_TEST(Walking, ANodeRelativeToAnyOtherLeadsBackToItsWorld) {
  for (int i = 0; i < 50; ++i) {
    const auto node = to_affine(this->some_parent());
    const auto other = this->vqv(Scales::mirrored);
    EXPECT_THAT(node, IsNear((Oracle(relative_to(node, other).value()) * Oracle(other)).affine(),
                             this->tolerance));
  }
}

TYPED_TEST(Walking, ReparentingAndChangingTheRuleKeepThePlace) {
  this->under_every_rule([&](ScaleRule rule) {
    const auto local = this->vqv(Scales::awkward);
    const auto parent = this->some_parent();
    const auto other_parent = this->some_parent();
    const ScaleRule other_rule = this->random.rule();
    const auto place = to_affine(world_from_local(local, parent, rule));
    const auto moved = reparent(local, parent, other_parent, rule).value().exact;
    const auto changed = change_rule(local, parent, rule, other_rule).value().exact;
    EXPECT_THAT(to_affine(world_from_local(moved, other_parent, rule)),
                IsNear(place, this->tolerance));
    EXPECT_THAT(to_affine(world_from_local(changed, parent, other_rule)),
                IsNear(place, this->tolerance));
  });
}

TYPED_TEST(Walking, UnderARuleThatAddsNoShearAReparentedNodeIsStillAVqv) {
  for (const ScaleRule rule : shear_free_rules) {
    for (int i = 0; i < 50; ++i) {
      const auto local = this->vqv(Scales::awkward);
      const auto from = this->some_parent(rule);
      const auto to = this->some_parent(rule);
      const auto fit = reparent(local, from, to, rule).value().nearest;
      EXPECT_LE(fit.residual, this->tolerance);
      EXPECT_THAT(to_affine(world_from_local(fit.value, to, rule)),
                  IsNear(to_affine(world_from_local(local, from, rule)), this->tolerance));
    }
  }
}

TYPED_TEST(Walking, ReparentingToTheSameParentChangesNoPart) {
  this->under_every_rule([&](ScaleRule rule) {
    const auto local = this->vqv(Scales::awkward);
    const auto parent = this->some_parent();
    EXPECT_THAT(reparent(local, parent, parent, rule).value().nearest.value,
                IsNear(local, this->tolerance));
  });
}

TYPED_TEST(Walking, ScalesFromTinyToHugeAreSolved) {
  using T = TypeParam;
  for (const ScaleRule rule : scale_rules) {
    for (const double size : {1e-12, 1e12}) {
      VQVd parent = this->random.vqv(Scales::mirrored);
      parent.scale = parent.scale * size;
      parent.translation = parent.translation * size;
      const VQV<T> local = this->vqv(Scales::mirrored);
      const WorldState<T> above = world_from_local(cast<T>(parent), {}, rule);
      const Affine<T> world = to_affine(world_from_local(local, above, rule));
      EXPECT_THAT(local_from_world(world, above, rule).value(), IsSameMap(local, this->tolerance));
    }
  }
}

}  // namespace
}  // namespace rigor::test
