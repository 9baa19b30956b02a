#include <cstdlib>

#include <nlohmann/json.hpp>
#include <sys/wait.h>

#include <celm/celm.hpp>

#include "support/checks.hpp"
#include "support/files.hpp"
#include "support/images.hpp"

namespace celm::test {
namespace {

class Command : public testing::Test {
 protected:
  struct Outcome {
    int status;
    std::string out;
    std::string err;

    nlohmann::json json() const { return nlohmann::json::parse(out); }
  };

  Folder folder;

  void SetUp() override {
    write_idx(folder, "data/train", stripes(120));
    write_idx(folder, "data/t10k", stripes(30, {12, 12, 1}, 2));
  }

  Outcome run(const std::string& arguments, const std::string& environment = "") const {
    const std::string line = concat("cd ", folder.path(), " && ", environment,
                                    " " CELM_EMULATOR " '" CELM_COMMAND "' ", arguments, " >out 2>err");
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), folder.read("out"), folder.read("err")};
  }

  Outcome train(const std::string& more = "") const {
    return run("train data -o m.celm --model elm-lrf --set filters=4 " + more);
  }
};

TEST_F(Command, TrainEvalAndInfoAgree) {
  const auto trained = train("--lambda 2 --precision float32 --limit 90 --json").json();
  EXPECT_EQ(trained["accuracy"], 1.0);
  EXPECT_EQ(trained["samples"], 90);
  EXPECT_EQ(trained["classes"], nlohmann::json({"0", "1", "2"}));
  EXPECT_EQ(trained["features"], 9 * 9 * 4);
  EXPECT_EQ(trained["lambda"], 2.0);
  EXPECT_EQ(trained["precision"], "float32");
  EXPECT_GT(trained["train_seconds"], 0);
  EXPECT_GT(trained["test_seconds"], 0);

  const auto scored = run("eval m.celm data --json").json();
  EXPECT_EQ(scored["samples"], 30);
  EXPECT_EQ(scored["confusion"][1], nlohmann::json({0, 10, 0}));
  EXPECT_THAT(run("info m.celm").out, says("elm-lrf", "12x12x1", "sqrt-pool radius=3"));
}

TEST_F(Command, AccuracyIsNullWithoutTestDataAndAnArchitectureFileTrains) {
  folder.write("net.json", R"({"type": "random-dense", "hidden": 7})");
  const auto trained = run("train data/train-images-idx3-ubyte -o m.celm --model net.json --json").json();
  EXPECT_TRUE(trained["accuracy"].is_null());
  EXPECT_EQ(trained["features"], 7);
}

#ifdef CELM_MPIRUN

TEST_F(Command, RanksTrainOneModelOfAFolderAndABadFileEndsThemAll) {
  write_folders(folder / "pictures", stripes(150));
  const std::string options =
      " --model elm-lrf --set filters=2 --set stride=3 --precision float64 --threads 1 --json";
  const auto alone = run("train pictures -o alone.celm" + options).json();
  const auto shared = run("train pictures -o shared.celm" + options, CELM_MPIRUN " -n 3").json();
  EXPECT_EQ(shared["samples"], 150);
  EXPECT_EQ(shared["estimate"]["accuracy"], alone["estimate"]["accuracy"]);
  const auto weights = [&](const char* name) {
    return TrainedModel::load(folder / name).head.weights.as<double>();
  };
  EXPECT_LT(error(weights("shared.celm"), weights("alone.celm")), 1e-8);

  folder.write("pictures/2/last.png", "");
  const Outcome failed = run("train pictures -o failed.celm" + options, CELM_MPIRUN " -n 2");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, says("rank 1", "last.png"));
}

#else

TEST_F(Command, ABuildWithoutMpiRefusesToRunAsOneOfSeveralRanks) {
  EXPECT_THAT(run("train data -o m.celm", "OMPI_COMM_WORLD_SIZE=2").err, says("CELM_WITH_MPI"));
}

#endif

TEST_F(Command, ABackboneNeedsItsModelAndScenesNeedTheLibrary) {
  EXPECT_THAT(train("--backbone net.onnx").err, says("pretrained"));
  EXPECT_THAT(run("train data -o m.celm --backbone net.onnx").err, says("net.onnx"));
  EXPECT_THAT(train("--task segmentation").err, says("whole scenes"));
}

TEST_F(Command, PredictKeepsNamesAsText) {
  ASSERT_EQ(train().status, 0);
  fs::create_directory(folder / "=in");
  write_png(folder / "=in/a,\"b\".png", stripes(3).samples.subset({2}).gather().reshaped({12, 12, 1}));
  EXPECT_THAT(run("predict m.celm =in").out,
              testing::StartsWith("path,label,probability\n\"'=in/a,\"\"b\"\".png\",2,0.9"));
  const auto first = run("predict m.celm =in --json").json().at(0);
  EXPECT_EQ(first["path"], "=in/a,\"b\".png");
  EXPECT_EQ(first["label"], "2");
}

TEST_F(Command, ModelsListsNamesAndOptions) {
  EXPECT_THAT(run("models").out, says("elm-lrf", "ml-elm-lrf", "auto"));
  EXPECT_THAT(run("models elm-lrf").err, says("filters=48", "size=4", "radius=3"));
}

TEST_F(Command, EveryModelsArchitectureCanBePrintedAndTrained) {
  for (const char* model : {"auto --set filters=4 --set landmarks=200", "fast data", "elm --set hidden=300",
                            "elm-lrf --set filters=4"}) {
    folder.write("mine.JSON", run(concat("models ", model)).out);
    EXPECT_GT(run("train data -o m.celm --model mine.JSON --json").json()["accuracy"], 0.9) << model;
  }
}

TEST_F(Command, AFolderAloneGivesAnEstimateSuspectsAndAPreview) {
  Dataset data = patterns(60, 3, 1, 0.2);
  data.labels.edit()[7] = 0;
  write_folders(folder / "photos", data);
  const auto trained = run("train photos -o m.celm --preview p.png --json").json();
  EXPECT_TRUE(trained["accuracy"].is_null());
  EXPECT_GT(trained["estimate"]["accuracy"], 0.9);
  EXPECT_LT(trained["estimate"]["low"], trained["estimate"]["accuracy"]);
  EXPECT_EQ(trained["estimate"]["suspects"][0]["path"], "photos/0/1007.png");
  EXPECT_EQ(read_picture(folder / "p.png").shape(), (Shape{228, 1216, 3}));  // 3 x 16 tiles of 72 + 4
  EXPECT_THAT(run("train photos/0 -o m.celm").err, says("subfolder"));
  write_folders(folder / "one", stripes(3, {12, 12, 1}, 1, 1));
  EXPECT_THAT(run("train one -o m.celm").err, says("at least two classes"));
}

TEST_F(Command, NamesStayTextInEveryOutput) {
  Dataset data = stripes(30);
  data.classes = {"<script>a&b", "=SUM(1,2)", "käse \"猫\""};
  write_folders(folder / "photos", data);
  ASSERT_EQ(run("train photos -o m.celm --model elm-lrf --set filters=4").status, 0);
  EXPECT_THAT(run("predict m.celm photos --top 2").out,
              says("label_2,probability_2\n", ",\"'=SUM(1,2)\",", ",\"käse \"\"猫\"\"\","));
  EXPECT_EQ(run("predict m.celm photos --top 2 --json").json().back()["top"][0]["label"], data.classes[2]);

  fs::rename(folder / "photos/=SUM(1,2)", folder / "photos/<b>new");
  const auto scored = run("eval m.celm photos --report r.html --json").json();
  EXPECT_NEAR(scored["balanced_accuracy"], 2.0 / 3, 1e-9);
  EXPECT_EQ(scored["unknown_classes"][0], "<b>new");
  EXPECT_TRUE(scored["per_class"][1]["recall"].is_null());
  const std::string html = folder.read("r.html");
  EXPECT_THAT(html, says("&#60;script&#62;a&#38;b", "käse &#34;猫", "data:image/png;base64,iVBORw0KGgo", "<svg",
                         "Filters"));
  for (const char* foreign : {"<script", "<b>new", "http:", "https:"})
    EXPECT_THAT(html, testing::Not(says(foreign)));
}

TEST_F(Command, PredictRejectsAndSkips) {
  write_folders(folder / "photos", stripes(3));
  ASSERT_EQ(run("train data -o m.celm --model fast").status, 0);
  folder.write("photos/0/blank.pgm", "P2 1 1 1 0\n");
  folder.write("photos/0/cut.png", "");
  EXPECT_EQ(run("predict m.celm photos").status, 1);
  const Outcome outcome = run("predict m.celm photos --skip-bad --reject 0.05 --json");
  EXPECT_THAT(outcome.err, says("cut.png"));
  EXPECT_EQ(outcome.json().size(), 4);
  EXPECT_TRUE(outcome.json()[1]["label"].is_null());
}

TEST_F(Command, UpdateAddsClassesAndCanDropTheState) {
  write_folders(folder / "first", patterns(10, 2));
  write_folders(folder / "more", patterns(15, 3, 2));
  ASSERT_EQ(train().status, 0);
  EXPECT_THAT(run("update m.celm more").err, says("--keep-state"));
  ASSERT_EQ(run("train first -o m.celm --keep-state --folds 0").status, 0);
  const auto updated = run("update m.celm more --json").json();
  EXPECT_EQ(updated["samples"], 25);
  EXPECT_EQ(updated["classes"].size(), 3);
  EXPECT_GT(run("info m.celm --json").json()["state_bytes"], 25 * 24 * 24);
  ASSERT_EQ(run("update m.celm --drop-state -o small.celm").status, 0);
  const auto small = run("info small.celm --filters f.png --json").json();
  EXPECT_EQ(small["state_bytes"], 0);
  EXPECT_GT(small["latency_seconds"], 0);
  EXPECT_EQ(read_picture(folder / "f.png").shape().width(), 16 * 34);
}

TEST_F(Command, EverySolverLearnsAndReportsItsCost) {
  for (const std::string_view solver : names_of(Solver{})) {
    const auto trained = train(concat("--json --set solver.batch=50 --solver ", solver)).json();
    EXPECT_GT(trained["accuracy"], 0.9) << solver;
    EXPECT_EQ(trained["solver"], solver == "auto" ? "cholesky" : solver);
    EXPECT_EQ(trained["residual"].is_null(), solver == "auto");
    EXPECT_GT(trained["solve_bytes"], 0);
  }
  EXPECT_EQ(train("--prune 0.5 --quantise --json").json()["features"], 9 * 9 * 2);
  EXPECT_EQ(run("info m.celm --json").json()["weights"], "int8");
}

TEST_F(Command, RegressionTakesItsTargetsByNameOrNumber) {
  std::string rows;
  for (int i = 0; i < 60; ++i)
    rows += concat(i, ',', i % 7, ',', i % 7 + 0.5 * (i % 5), ',', i % 5, ',', -3 * (i % 5), '\n');
  folder.write("t.csv", "id,a,=Größe,b,Net Cost\n" + rows);
  EXPECT_THAT(run("train t.csv -o m.celm --task regression").err, says("--target"));
  EXPECT_THAT(run("train t.csv -o m.celm --task regression --target 'Net Cots'").err,
              says("did you mean 'Net Cost'"));
  const auto trained = run("train t.csv -o m.celm --task regression --target 3 --target 'net cost' --json").json();
  EXPECT_EQ(trained["input"], nlohmann::json({2}));
  EXPECT_GT(trained["validation_r2"], 0.999);
  EXPECT_LT(run("eval m.celm t.csv --json").json()["rmse"], 1e-3);

  folder.write("sum.csv", "id,a,=Größe,b,Net Cost\n" + rows + "Total,174,234,120,-360\n");
  EXPECT_THAT(run("eval m.celm sum.csv").err, says("line 62", "sum of the rows"));
  folder.write("new.csv", "b,c\n1,2\n");
  EXPECT_THAT(run("predict m.celm new.csv").err, says("no column 'a'"));
  folder.write("new.csv", "B,remark,a\n1.5,in another order,2.5\n");
  EXPECT_THAT(run("predict m.celm new.csv").out,
              testing::StartsWith("path,'=Größe,net cost\n\"new.csv, line 2\",3.2"));
  EXPECT_NEAR(run("predict m.celm t.csv --json").json()[4]["outputs"][1], -12, 1e-2);
}

TEST_F(Command, ListsAndNumberedClassesGiveTargetsToo) {
  const Dataset data = stripes(30);
  write_folders(folder / "photos", data);
  std::string list = "file,level,steep\n";
  for (Index i = 0; i < 30; ++i)
    list += concat("photos/", i % 3, '/', 1000 + i, ".png,", i % 3 == 0, ',', i % 3 > 0, '\n');
  folder.write("list.csv", list);
  const std::string model = " -o m.celm --model elm-lrf --set filters=4 --json";
  EXPECT_EQ(run("train list.csv --test list.csv --task multi-label --target level --target steep" + model)
                .json()["micro_f1"],
            1.0);
  EXPECT_LT(run("train data --task regression" + model).json()["rmse"], 0.2);
}

TEST_F(Command, TransformWritesFeaturesAndNamesTheirRows) {
  ASSERT_EQ(train().status, 0);
  EXPECT_THAT(run("transform m.celm data -o x.npy --part train").out,
              testing::StartsWith("path,label\nsample 0,0\nsample 1,1\n"));
  const Source features = load_samples({folder / "x.npy"}, {.shape = Shape{324}}).samples;
  EXPECT_EQ(error(features.gather(), Classifier::load(folder / "m.celm").transform(stripes(120).samples)), 0);
}

TEST_F(Command, UpdateMergesAndRemoves) {
  write_folders(folder / "first", patterns(10, 2));
  write_folders(folder / "more", patterns(15, 3, 2));
  for (const char* name : {"first", "more"})
    ASSERT_EQ(run(concat("train ", name, " -o ", name, ".celm --model fast --keep-state --folds 0")).status, 0);
  EXPECT_EQ(run("update first.celm --merge more.celm --json").json()["samples"], 25);
  EXPECT_EQ(run("update first.celm more --remove --json").json()["classes"].size(), 2);
}

TEST_F(Command, TheEnvironmentForcesALowerInstructionSet) {
  EXPECT_EQ(run("train data -o m.celm --model elm-lrf --json", "CELM_ISA=portable").json()["isa"], "portable");
}

TEST_F(Command, AKilledFitGoesOnFromItsCheckpointToTheSameModel) {
  folder.write("long.json",
               R"({"type": "sequential", "layers": [{"type": "augment", "copies": 1500, "shift": 1}]})");
  const std::string fit =
      "train data --model long.json --lambda 1 --threads 1 --checkpoint sums --checkpoint-every 0 --json -o ";
  ASSERT_EQ(run(fit + "whole.celm").status, 0);
  // The fit is held still while the shell looks for its first checkpoint, which follows one of its 88 blocks.
  run(fit +
          "killed.celm & while kill -STOP $! && ! ls sums/celm-*.sums; do kill -CONT $!; sleep 0.001; done; kill "
          "-KILL $!; wait; }",
      "{");
  ASSERT_FALSE(exists(folder / "killed.celm"));
  EXPECT_THAT(run(fit + "killed.celm").out, says("went on from a checkpoint"));
  EXPECT_EQ(folder.read("killed.celm"), folder.read("whole.celm"));
}

TEST_F(Command, BadUsageExitsWithTwoAndBadDataWithOne) {
  struct Case {
    const char* arguments;
    int status;
    const char* message;
  };
  for (const Case& bad : std::initializer_list<Case>{
           {"", 2, "train"},
           {"train data", 2, "--output"},
           {"train data -o m --model elm-lfr", 2, "did you mean 'elm-lrf'"},
           {"train data -o m --set filtres=4", 2, "did you mean 'filters'"},
           {"train data -o m --shape 3y3", 2, "HEIGHTxWIDTH"},
           {"train data -o m --folds 1", 2, "folds is 1"},
           {"train data -o m --class-weight 7=2", 2, "no class '7'"},
           {"train data -o m --preview nowhere/p.png", 1, "nowhere/p.png: cannot be written"},
           {"train data -o data/t10k-images-idx3-ubyte --test data/t10k-images-idx3-ubyte", 2, "named twice"},
           {"train data -o m --model elm --set hidden=0", 2, "hidden is 0"},
           {"train data -o m --set hidden", 2, "KEY=VALUE"},
           {"train data -o m --lambda -1", 2, "lambda is -1"},
           {"train data -o m --precision half", 2, "float32"},
           {"train data -o m --limit 2", 2, "3 classes"},
           {"train data -o m --set solver.forgeting=0.9", 2, "did you mean 'forgetting'"},
           {"train data -o m --solver cg --prune 0.5", 2, "only the solver op-elm"},
           {"train data -o m --target 2", 2, "--task regression"},
           {"train missing -o m", 1, "missing: there is no such file"},
           {"train missing -o nowhere/m", 1, "nowhere/m: cannot be written"},
           {"train data -o m --memory 1kB", 1, "of memory"},
           {"eval data/train-labels-idx1-ubyte data", 1, "not a celm model"},
       }) {
    const Outcome outcome = run(bad.arguments);
    EXPECT_EQ(outcome.status, bad.status) << bad.arguments;
    EXPECT_THAT(outcome.err, says(bad.message));
    EXPECT_EQ(outcome.out, "");
  }
}

#ifdef CELM_EXAMPLES
TEST(NorbExample, ReducesFullSizePairsToThePublishedFeatures) {
  const Folder folder;
  std::string pixels;  // two pairs, of which one has a bright left half
  for (Index i = 0; i < Index{4} * 96 * 96; ++i) pixels += i < Index{2} * 96 * 96 && i % 96 < 48 ? 'z' : '\0';
  for (const char* part : {"training", "testing"}) {
    folder.write(concat(part, "-dat.mat"), concat(words({0x1E3D4C55, 4, 2, 2, 96, 96}, false), pixels));
    folder.write(concat(part, "-cat.mat"), words({0x1E3D4C54, 1, 2, 1, 1, 0, 1}, false));
  }
  ASSERT_EQ(std::system(concat("'" CELM_EXAMPLES "/norb"
                               "' ",
                               folder.path(), " >", folder / "out")
                            .c_str()),
            0);
  EXPECT_THAT(folder.read("out"), says("40368 features", "accuracy 100.00%"));
}
#endif

}  // namespace
}  // namespace celm::test
